import { expect, it, vi } from 'vitest'
import type { Models, Turn } from '@/backend/protocol'
import { fault, question, turn } from '@/testing/records'
import { click, find, held, openWindow, press, texts } from '@/testing/window'

const type = (text: string) => find('composer').setValue(text)
const typed = () => find('composer').element.value
const ENTER = { key: 'Enter' }

it('sends on Enter while the model server is still starting, and opens the new chat', async () => {
  const { sent } = await openWindow('/chat', { list_models: () => held<Models>().promise, send: () => turn() })
  await type('What is 7319 * 482?')
  await press(ENTER)
  expect(sent('send')).toEqual([{ session_id: null, text: 'What is 7319 * 482?', replaces: null, attachments: [] }])
  expect(location.hash).toBe('#/chat/a')
  expect(typed()).toBe('')
  expect(document.activeElement).toBe(find('composer').element)
})

it.each([
  ['while an input method is composing', { isComposing: true }],
  ['with key code 229', { keyCode: 229 }],
  ['with Shift', { shiftKey: true }],
])('leaves Enter alone %s', async (_, key) => {
  const { sent } = await openWindow('/chat')
  await type('你好')
  expect(await press({ ...ENTER, ...key })).toBe(false)
  expect(sent('send')).toEqual([])
})

it('sends nothing when there are only spaces', async () => {
  const { sent } = await openWindow('/chat')
  await type(' \n ')
  await press(ENTER)
  expect(sent('send')).toEqual([])
})

it('keeps the text and says why when sending fails', async () => {
  await openWindow('/chat', { send: () => Promise.reject(fault('disk_full', 'os error 28')) })
  await type('A long request')
  await click('send')
  expect(typed()).toBe('A long request')
  expect(find('send-fault').text()).toContain('Cause: disk_full')
  expect(find('send-fault').text()).not.toContain('os error 28')
  await click('fold')
  expect(find('send-fault').text()).toContain('os error 28')
})

it('sends once, and keeps what is typed before the reply', async () => {
  const accepted = held<Turn>()
  const { sent } = await openWindow('/chat', { send: () => accepted.promise })
  await type('First')
  await press(ENTER)
  await press(ENTER)
  await type('FirstSecond')
  await accepted.release(turn())
  expect(sent('send')).toHaveLength(1)
  expect(typed()).toBe('Second')
})

it('keeps a draft for each chat, across a restart', async () => {
  const { close } = await openWindow('/chat/a')
  await type('For a')
  await press({ key: 'n', ctrlKey: true })
  expect(typed()).toBe('')
  await type('For a new chat')
  close()

  await openWindow('/chat')
  expect(typed()).toBe('For a new chat')
  await click('session-link')
  expect(typed()).toBe('For a')
})

it('still takes text when local storage is full', async () => {
  await openWindow('/chat')
  vi.spyOn(console, 'warn').mockReturnValue()
  vi.spyOn(Storage.prototype, 'setItem').mockImplementation(() => {
    throw new DOMException('Full', 'QuotaExceededError')
  })
  await type('Kept')
  await click('session-link')
  await click('new-chat')
  expect(typed()).toBe('Kept')
})

it('warms the model once for a run of keystrokes', async () => {
  const { sent } = await openWindow('/chat', { warm: () => Promise.reject(fault('no_model')) })
  for (const text of ['W', 'Wh', 'Wha']) await type(text)
  expect(sent('warm')).toHaveLength(1)
  expect(texts('toast')).toEqual([])
})

it('adds a suggestion to what is already typed', async () => {
  await openWindow('/chat')
  await type('Mine')
  await click('suggestion')
  expect(typed()).toBe('Mine\nSummarise this PDF, with page references.')
})

it('stops at Escape, unless an input method or a menu has the key', async () => {
  const { emit, sent } = await openWindow('/chat/a')
  await emit({ type: 'turn_started', turn: turn({ id: 2 }), message: question({ id: 3, turn_id: 2 }), replaces: null })
  await type('Next')
  await press(ENTER)
  await press({ key: 'Escape', isComposing: true })
  await click('model-switcher')
  await press({ key: 'Escape' })
  expect([sent('send'), sent('stop')]).toEqual([[], []])

  await press({ key: 'Escape' })
  expect(sent('stop')).toEqual([{ session_id: 'a' }])
  expect(typed()).toBe('Next')
})
