import { expect, it } from 'vitest'
import type { Event, ToolCall } from '@/backend/protocol'
import { call, chat, fault, source, text, turn } from '@/testing/records'
import { all, click, fill, find, openWindow, settle, texts } from '@/testing/window'

const saved = { file: 'draft.eml', path: '/documents/draft.eml', created: true, undone: false }
const wrote = call({ saved, sources: [source()] })
const changed = (call: ToolCall): Event => ({ type: 'call_changed', call })
const undone = changed({ ...wrote, saved: { ...saved, undone: true } })

async function refetch() {
  window.dispatchEvent(new FocusEvent('focus'))
  await settle()
}

it('opens and undoes a saved file, and an older record does not bring it back', async () => {
  const { emit, native, sent } = await openWindow('/chat/a', { get_chat: () => chat({ calls: [wrote] }) })
  await click('saved-open')
  expect(native).toHaveBeenCalledWith({ action: 'open_file', session_id: 'a', path: saved.path })
  await click('saved-undo')
  await click('saved-undo')
  expect(sent('undo')).toEqual([{ call_id: 1 }])
  await emit(undone)
  await refetch()
  expect(find('saved').attributes('data-undone')).toBe('true')
  expect(['saved-open', 'saved-undo', 'source'].flatMap(texts)).toEqual([])
})

it('says in place why Undo failed, and allows another try', async () => {
  await openWindow('/chat/a', { get_chat: () => chat({ calls: [wrote] }), undo: () => Promise.reject(fault('file_changed')) })
  await click('saved-undo')
  expect(texts('undo-fault')).toEqual(['Cause: file_changed'])
  expect(find('saved-undo').element.disabled).toBe(false)
})

it('shows an Undo in the monitor without making its chat look busy', async () => {
  const { emit } = await openWindow('/monitor', { list_calls: () => ({ calls: [wrote], has_more: false }) })
  const sideBar = () => document.querySelector('aside')?.innerHTML
  const before = sideBar()
  await click('call-toggle')
  await emit(undone)
  expect(find('saved').attributes('data-undone')).toBe('true')
  expect(sideBar()).toBe(before)
})

it('lists the changes in an approval, and offers no lasting answer when it holds only once', async () => {
  const question = { text: text('Change it?'), changes: [{ place: 'B2', before: '<b>1</b>', after: '2' }], once_only: true }
  await openWindow('/chat/a', { get_chat: () => chat({ turns: [turn()], calls: [call({ status: 'awaiting_approval', question })] }) })
  expect(find('change').findAll('th, td').map((cell) => cell.text())).toEqual(['B2', '<b>1</b>', '2'])
  expect(find('approval').findAll('[data-test^="approve-"]').map((button) => button.text())).toEqual(['Allow once', 'Deny'])
  expect(all('call-arguments')).toHaveLength(0)
  await click('approval', ' [data-test="fold"]')
  expect(all('call-arguments')).toHaveLength(1)
})

it('shows the part under way for as long as the call runs', async () => {
  const running = call({ status: 'running' })
  const { emit } = await openWindow('/chat/a', { get_chat: () => chat({ turns: [turn()], calls: [running] }) })
  await emit(changed({ ...running, progress: { done: 2, total: 12 } }))
  await refetch()
  expect(texts('call-progress')).toEqual(['Part 3 of 12'])
  await emit(changed(call()))
  expect(texts('call-progress')).toEqual([])
})

const asked: Event = { type: 'form_changed', call_id: 1, form: { message: '<b>Which</b> city?', schema: { properties: { city: { type: 'string' } } } } }
const waiting = () => chat({ turns: [turn()], calls: [call({ status: 'running', provider: { kind: 'mcp', name: 'travel' } })] })

it('keeps a call’s form across pages and past a refused answer', async () => {
  const { emit, sent } = await openWindow('/chat/a', { get_chat: waiting, fill_form: ({ values }) => (values ? Promise.reject(fault('bad_values')) : null) })
  await emit(asked)
  await click('nav-notes')
  expect(find('session-activity').attributes('data-activity')).toBe('approval')
  location.hash = '#/chat/a'
  await expect.poll(() => texts('form-message')).toEqual(['<b>Which</b> city?'])
  expect([texts('form-asker'), all('phase')]).toEqual([['Question from MCP server: travel'], []])
  await fill('city', 'Xi’an')
  await click('form-send')
  expect([texts('form-fault'), find('field').element.value]).toEqual([['Cause: bad_values'], 'Xi’an'])
  await click('form-decline')
  expect(sent('fill_form')).toEqual([{ call_id: 1, values: { city: 'Xi’an' } }, { call_id: 1, values: null }])
  await emit(asked)
  expect([find('field').element.value, find('form-send').element.disabled]).toEqual(['', false])
})

it.each<Event>([{ ...asked, form: null }, changed(call({ status: 'timed_out' }))])('drops a form at $type', async (event) => {
  const { emit } = await openWindow('/chat/a', { get_chat: waiting })
  await emit(asked)
  await emit(event)
  expect([all('call-form').length, all('phase').length]).toEqual([0, 1])
})

it('shows a call’s pictures, and that its result is a fallback', async () => {
  const picture = 'data:image/png;base64,AA=='
  await openWindow('/chat/a', { get_chat: () => chat({ calls: [call({ pictures: 2, fallback: fault('old_result') })] }), get_pictures: () => [picture, 'picture.png'] })
  await click('tool-toggle')
  expect([all('picture').map((image) => image.attributes('src')), texts('call-fallback')]).toEqual([[picture], ['Cause: old_result']])
})
