import { expect, it, vi } from 'vitest'
import type { Event } from '@/backend/protocol'
import { call, chat, fault, question, reply, source, text, turn } from '@/testing/records'
import { all, click, find, openWindow, press, texts, watchClipboard } from '@/testing/window'

const inTurn = { session_id: 'a', turn_id: 2 }
const started: Event = { type: 'turn_started', turn: turn({ id: 2 }), message: question({ id: 3, turn_id: 2 }), replaces: null }

it('streams an answer apart from its thinking, and shows it once when stored', async () => {
  const { emit } = await openWindow('/chat/a')
  await emit(started, { type: 'phase', ...inTurn, phase: 'loading', since: Date.now() - 61_000 })
  expect(find('phase').text()).toMatch(/^Loading the model…1 min \d+ s$/)

  await emit({ type: 'delta', ...inTurn, content: 'Hel', thinking: 'Be brief.' })
  expect(texts('answer').at(-1)).toBe('Hel')
  expect(find('messages').text()).not.toContain('Be brief.')
  await click('thinking', ' button')

  await emit(
    { type: 'delta', ...inTurn, content: 'lo', thinking: '' },
    { type: 'message_added', message: reply({ id: 4, turn_id: 2, content: 'Hello', thinking: 'Be brief.' }) },
    { type: 'turn_finished', turn: turn({ id: 2, status: 'done' }) },
  )
  expect(texts('answer')).toEqual(['It is 3527758.', 'Hello'])
  expect(find('thinking').text()).toContain('Be brief.')
  expect(find('phase').exists()).toBe(false)
})

it('touches only the last block of the streaming message', async () => {
  const { emit } = await openWindow('/chat/a')
  await emit(started, { type: 'delta', ...inTurn, content: 'First.\n\nSec', thinking: '' })
  const changed: Node[] = []
  const observer = new MutationObserver((records) => changed.push(...records.map(({ target }) => target)))
  all('answer').forEach(({ element }) => observer.observe(element, { subtree: true, childList: true, characterData: true }))
  await emit({ type: 'delta', ...inTurn, content: 'ond.', thinking: '' })
  expect(changed.map((node) => node.textContent?.trim())).toEqual(['Second.'])
})

it('leaves no timer running once a turn has ended', async () => {
  const { emit } = await openWindow('/chat/a')
  const [set, clear] = [vi.spyOn(globalThis, 'setInterval'), vi.spyOn(globalThis, 'clearInterval')]
  await emit(started)
  const clock = set.mock.results[set.mock.calls.findIndex(([, delay]) => delay === 1000)]
  await emit({ type: 'turn_finished', turn: turn({ id: 2, status: 'cancelled' }) })
  expect(clear).toHaveBeenCalledWith(clock?.value)
  expect(texts('turn-stopped')).toEqual(['Stopped'])
})

it('shows markup from the user, the model and a tool as text', async () => {
  const markup = '<img src=x onerror=alert(1)>'
  const calls = [call({ label: text(markup), arguments: { markup }, result: markup })]
  await openWindow('/chat/a', { get_chat: () => chat({ messages: [question({ content: markup }), reply({ content: markup })], calls }) })
  await click('tool-toggle')
  expect(['user-message', 'answer', 'tool-label', 'call-result'].flatMap(texts)).toEqual(Array(4).fill(markup))
  expect(find('messages', ' img').exists()).toBe(false)
})

it('opens a link only after showing its address', async () => {
  const messages = [question(), reply({ content: '[the wiki](http://wiki.test/q3)' })]
  const { native } = await openWindow('/chat/a', { get_chat: () => chat({ messages }) })
  await click('answer', ' a')
  expect(find('link-address').text()).toBe('http://wiki.test/q3')
  await click('link-cancel')
  expect(native).not.toHaveBeenCalled()
  await click('answer', ' a')
  await click('link-open')
  expect(native).toHaveBeenCalledExactlyOnceWith({ action: 'open_link', url: 'http://wiki.test/q3' })
})

it('copies a block of code exactly', async () => {
  const copied = watchClipboard()
  await openWindow('/chat/a', { get_chat: () => chat({ messages: [question(), reply({ content: '```\na < b\n  c\n```' })] }) })
  await click('copy-code')
  expect(copied).toHaveBeenCalledWith('a < b\n  c')
})

it('fetches an abridged result when opened, shows a part and copies it all', async () => {
  const copied = watchClipboard()
  const result = `a${'😀'.repeat(500_000)}`
  const { sent } = await openWindow('/chat/a', {
    get_chat: () => chat({ calls: [call({ abridged: true })] }),
    get_call: () => call({ result }),
  })
  expect(find('tool-card').text()).toBe('Reading notes.txt23 lines')
  expect(sent('get_call')).toEqual([])

  await click('tool-toggle')
  expect(find('call-result', ' pre').text()).toBe(result.slice(0, 10_001))
  await click('show-more')
  expect(find('call-result', ' pre').text()).toHaveLength(20_001)
  await click('copy-result')
  expect(copied.mock.lastCall?.[0]).toHaveLength(result.length)
})

it.each(['deny', 'once', 'chat', 'always'])('asks in place and passes on the answer %s, once', async (decision) => {
  const { emit, sent } = await openWindow('/chat/a')
  const asking = call({ id: 5, turn_id: 2, status: 'awaiting_approval', question: { text: text('Replace notes.txt?'), changes: [], once_only: false } })
  await emit(started, { type: 'call_changed', call: asking })
  expect(find('approval-question').text()).toBe('Replace notes.txt?')
  expect(find('call-arguments').text()).toContain('notes.txt')
  expect(document.activeElement).toBe(find('composer').element)

  await click(`approve-${decision}`)
  await click('approve-once')
  expect(sent('decide')).toEqual([{ call_id: 5, decision }])
  await emit({ type: 'call_changed', call: { ...asking, status: 'running' } })
  expect(find('approval').exists()).toBe(false)
})

it('does not take the second half of a double click for an approval', async () => {
  const { emit, sent } = await openWindow('/chat/a')
  await emit(started, { type: 'call_changed', call: call({ turn_id: 2, status: 'awaiting_approval' }) })
  find('approve-always').element.dispatchEvent(new MouseEvent('click', { detail: 2 }))
  expect(sent('decide')).toEqual([])
})

it('lists each source once, and the notices', async () => {
  const sources = [source()]
  const turns = [turn({ status: 'done', notices: [fault('result_cut')] })]
  await openWindow('/chat/a', { get_chat: () => chat({ turns, calls: [call({ sources }), call({ id: 2, sources })] }) })
  expect(texts('source')).toEqual(['notes.txt · lines 1–23'])
  expect(texts('notice')).toEqual(['Cause: result_cut'])
})

it('retries a failed turn in its place', async () => {
  const { sent } = await openWindow('/chat/a', {
    get_chat: () => chat({ turns: [turn({ status: 'failed', error: fault('stalled') })] }),
    send: () => turn({ id: 2 }),
  })
  expect(find('turn-fault').text()).toContain('Cause: stalled')
  await click('retry')
  expect(sent('send')).toEqual([{ session_id: 'a', text: 'What is 7319 * 482?', replaces: 1, attachments: [] }])
  expect(all('turn').map((turn) => turn.attributes('data-turn'))).toEqual(['2'])
})

it('resends an edit, and keeps it through a failure and a restart', async () => {
  const first = await openWindow('/chat/a', { send: () => Promise.reject(fault('chat_busy')) })
  await click('edit')
  await find('edit-field').setValue('And 2 * 2?')
  await press({ key: 'Enter' })
  expect(find('edit-fault').text()).toContain('chat_busy')
  first.close()

  const { sent } = await openWindow('/chat/a', { send: () => turn({ id: 2 }) })
  await click('edit-send')
  expect(sent('send')).toEqual([{ session_id: 'a', text: 'And 2 * 2?', replaces: 1, attachments: [] }])
  expect(Object.values(localStorage)).not.toContain('And 2 * 2?')
})

it('puts earlier turns above the latest', async () => {
  const latest = chat({ turns: [turn({ id: 5, status: 'done' })], messages: [question({ id: 9, turn_id: 5, content: 'Later' })], has_earlier: true })
  await openWindow('/chat/a', { get_chat: ({ before }) => (before === 5 ? chat() : latest) })
  await click('earlier')
  expect(texts('user-message')).toEqual(['What is 7319 * 482?', 'Later'])
  expect(find('earlier').exists()).toBe(false)
})

it('stops following when the user scrolls up, until asked to go to the end', async () => {
  await openWindow('/chat/a')
  const scroller = find('messages')
  Object.defineProperties(scroller.element, { scrollHeight: { value: 1000 }, clientHeight: { value: 400 } })
  for (const top of [600, 590]) {
    expect(find('to-latest').exists()).toBe(false)
    scroller.element.scrollTop = top
    await scroller.trigger('scroll')
  }
  await click('to-latest')
  expect(scroller.element.scrollTop).toBe(1000)
})
