import { expect, it, vi } from 'vitest'
import type { Passage, Turn } from '@/backend/protocol'
import { call, chat, fault, question, reply, source, text, turn } from '@/testing/records'
import { all, click, find, held, openWindow, press, settle, texts } from '@/testing/window'

const [REPORT, SALES] = ['/documents/report.pdf', 'C:\\Files\\销售.xlsx']
const ENTER = { key: 'Enter' }
const passage = (fields: Partial<Passage> = {}): Passage => ({ position: text('page 1'), text: 'Text', abridged: false, part: 0, parts: 3, ...fields })

async function type(typed: string) {
  await find('composer').setValue(typed)
  await settle()
}

function paste(files: File[], plain = '') {
  const event = Object.assign(new Event('paste', { cancelable: true }), { clipboardData: { files, getData: () => plain } })
  find('composer').element.dispatchEvent(event)
  return event.defaultPrevented
}

it('shows a drop zone while files are over the window, and takes a drop from another page to the chat', async () => {
  const { emitFiles } = await openWindow('/chat/a')
  await click('nav-monitor')
  await emitFiles({ type: 'over' })
  await emitFiles({ type: 'left' })
  expect(find('drop-zone').exists()).toBe(false)
  await emitFiles({ type: 'over' })
  expect(find('drop-zone').exists()).toBe(true)
  await emitFiles({ type: 'chosen', paths: [REPORT, SALES, REPORT] })
  expect(find('drop-zone').exists()).toBe(false)
  expect(location.hash).toBe('#/chat/a')
  expect(texts('attachment')).toEqual(['report.pdf', '销售.xlsx'])
})

it('keeps picked files with their own draft across a restart, and sends them only with text', async () => {
  const first = await openWindow('/chat')
  await click('attach')
  expect(first.native).toHaveBeenCalledWith({ action: 'pick_files' })
  await first.emitFiles({ type: 'chosen', paths: [REPORT, SALES] })
  await click('attachment-remove')
  await click('session-link')
  expect(texts('attachment')).toEqual([])
  first.close()

  const accepted = held<Turn>()
  const { sent, emitFiles } = await openWindow('/chat', { send: () => accepted.promise })
  expect(find('send').element.disabled).toBe(true)
  await type('Total it')
  await click('send')
  await emitFiles({ type: 'chosen', paths: ['/later.txt'] })
  await accepted.release(turn())
  expect(sent('send')).toEqual([{ session_id: null, text: 'Total it', replaces: null, attachments: [SALES] }])
  expect(texts('attachment')).toEqual(['later.txt'])
})

it('attaches a pasted file, and holds Send until it is kept', async () => {
  const kept = held<string>()
  const { sent } = await openWindow('/chat', { keep_file: () => kept.promise })
  await type('Read it')
  expect(paste([new File(['hello'], 'a.txt')])).toBe(true)
  await vi.waitFor(() => expect(sent('keep_file')).toEqual([{ name: 'a.txt', base64: btoa('hello') }]))
  expect(find('send').element.disabled).toBe(true)
  await kept.release('/documents/a.txt')
  expect(texts('attachment')).toEqual(['a.txt'])
  expect(find('send').element.disabled).toBe(false)
})

it('refuses a pasted file above 100 MB, and pastes copied cells as text', async () => {
  const { sent } = await openWindow('/chat')
  expect(paste([new File(['x'], 'image.png', { type: 'image/png' })], 'East\t1200')).toBe(false)
  paste([Object.defineProperty(new File([], 'huge.csv'), 'size', { value: 100 * 2 ** 20 + 1 })])
  await settle()
  expect(find('toast').text()).toContain('huge.csv is larger than 100 MB')
  expect(sent('keep_file')).toEqual([])
})

it('completes a name after @ from the keyboard, without sending', async () => {
  const found = held<string[]>()
  const { sent } = await openWindow('/chat', { find_files: () => found.promise })
  await type('汇总@s')
  await press(ENTER)
  await found.release([REPORT, SALES])
  expect(await press({ ...ENTER, isComposing: true })).toBe(false)
  expect(all('mention')).toHaveLength(2)
  await press({ key: 'ArrowDown' })
  await press(ENTER)
  expect(find('composer').element.value).toBe('汇总销售.xlsx ')
  expect([texts('attachment'), texts('mention')]).toEqual([['销售.xlsx'], []])
  expect([sent('find_files'), sent('send')]).toEqual([[{ text: 's' }], []])
})

it('closes the completions at Escape without stopping the turn, until the next @', async () => {
  const { sent } = await openWindow('/chat/a', { get_chat: () => chat({ turns: [turn()] }), find_files: () => [REPORT] })
  await type('@r')
  await press({ key: 'Escape' })
  await type('@re')
  expect([texts('mention'), sent('stop')]).toEqual([[], []])
  await type('@re @')
  await click('mention')
  expect(find('composer').element.value).toBe('@re report.pdf ')
})

it('sends at Enter when no file matches the @', async () => {
  const { sent } = await openWindow('/chat', { send: () => turn() })
  await type('Write to @wang')
  await press(ENTER)
  expect(sent('send')).toHaveLength(1)
})

it.each([[['retry']], [['edit', 'edit-send']]])('keeps the attachments through %j', async (buttons) => {
  const messages = [question({ attachments: [REPORT] }), reply()]
  const { sent } = await openWindow('/chat/a', { get_chat: () => chat({ messages }), send: () => turn({ id: 2 }) })
  for (const button of buttons) await click(button)
  expect(sent('send')).toMatchObject([{ replaces: 1, attachments: [REPORT] }])
})

it('opens a source at its quote, as plain text, and turns its pages', async () => {
  const calls = [call({ sources: [source({ path: REPORT, part: 1, quote: 'net profit' })] })]
  const { native, sent } = await openWindow('/chat/a', {
    get_chat: () => chat({ calls }),
    get_passage: ({ part }) => passage({ part, position: text(`page ${part + 1}`), text: '<b>Net\nprofit</b>', abridged: part === 2 }),
  })
  await click('source')
  expect(sent('get_passage')).toEqual([{ session_id: 'a', path: REPORT, part: 1 }])
  expect(find('passage-text').text()).toBe('<b>Net\nprofit</b>')
  expect(find('passage', ' mark').text()).toBe('Net\nprofit')
  expect(vi.mocked(Element.prototype.scrollIntoView).mock.contexts).toContain(find('passage', ' mark').element)

  await click('passage-next')
  expect(find('passage-position').text()).toBe('page 3')
  expect([find('passage', ' mark').exists(), find('passage-abridged').exists(), find('passage-next').element.disabled]).toEqual([false, true, true])
  await click('passage-open')
  expect(native).toHaveBeenCalledWith({ action: 'open_file', session_id: 'a', path: REPORT })
})

it('says why a sent file cannot be shown, and still offers its program', async () => {
  const messages = [question({ attachments: [REPORT] })]
  await openWindow('/chat/a', { get_chat: () => chat({ messages }), get_passage: () => Promise.reject(fault('scanned')) })
  await click('message-attachment')
  expect(find('passage').text()).toContain('Cause: scanned')
  expect(find('passage-open').exists()).toBe(true)
})

it('gives a pasted picture a name with its extension', async () => {
  const { sent } = await openWindow('/chat', { keep_file: ({ name }) => `/documents/${name}` })
  paste([new File(['x'], '', { type: 'image/png' }), new File(['x'], 'At 10.30', { type: 'image/jpeg' }), new File(['x'], 'a.PNG', { type: 'image/png' })])
  await vi.waitFor(() => expect(texts('attachment')).toEqual(['Pasted picture.png', 'At 10.30.jpg', 'a.PNG']))
  expect(sent('keep_file')).toHaveLength(3)
})

it('shows thumbnails of pictures, and a plain chip where there is none', async () => {
  const small = 'data:image/png;base64,AA=='
  const { emitFiles, native, sent } = await openWindow('/chat/a', {
    get_chat: () => chat({ messages: [question({ attachments: ['/sent.png'] })] }),
    get_thumbnail: ({ path }) => (path === '/broken.tif' ? Promise.reject(fault('not_a_picture')) : small),
  })
  await emitFiles({ type: 'chosen', paths: ['/dropped.JPG', '/broken.tif', REPORT] })
  expect(sent('get_thumbnail')).toEqual(['/sent.png', '/dropped.JPG', '/broken.tif'].map((path) => ({ session_id: 'a', path })))
  expect(all('attachment').map((chip) => chip.find('img').exists())).toEqual([true, false, false])
  expect([find('message-attachment', ' [data-test="thumbnail"]').attributes('src'), texts('toast')]).toEqual([small, []])
  await click('message-attachment')
  expect(native).toHaveBeenCalledWith({ action: 'open_file', session_id: 'a', path: '/sent.png' })
})

it.each([
  ['turn', chat({ turns: [turn({ status: 'failed', error: fault('no_vision_model') })] })],
  ['call', chat({ calls: [call({ status: 'failed', error: fault('no_vision_model') })] })],
])('leads from a %s that lacked a vision model to its setting', async (_, lacking) => {
  await openWindow('/chat/a', { get_chat: () => lacking })
  await click('to-settings')
  expect(find('vision-missing').exists()).toBe(true)
  expect(vi.mocked(Element.prototype.scrollIntoView).mock.contexts).toContain(find('roles').element)
})
