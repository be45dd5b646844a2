import { expect, it } from 'vitest'
import { chat, sending, text, turn } from '@/testing/records'
import { all, openWindow, texts } from '@/testing/window'

it('says what a turn sent, and where, once it ends', async () => {
  const { emit } = await openWindow('/chat/a', { get_chat: () => chat({ turns: [turn()] }) })
  expect(texts('sent')).toEqual([])
  await emit({ type: 'turn_finished', turn: turn({ status: 'cancelled', sent: [sending(), sending({ what: text('a.pdf'), place: 'outside' })] }) })
  expect(all('sent').map((line) => line.attributes('data-place'))).toEqual(['intranet', 'outside'])
  expect(texts('sent')[0]).toMatch(/^Intranet\s*Sent to large at http:\/\/models\.example: The request \(about 1,200 tokens\)$/)
})
