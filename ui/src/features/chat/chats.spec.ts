import { expect, it, vi } from 'vitest'
import { watch } from 'vue'
import type { Chat, Event } from '@/backend/protocol'
import { createForms } from '@/features/calls/forms'
import { seeded } from '@/testing/random'
import { call, chat, fault, question, reply, turn } from '@/testing/records'
import { fakeBackend, held, type Script } from '@/testing/window'
import { createChats } from './chats'
import type { Thread } from './thread'

function start(script: Script = {}) {
  const chats = createChats(fakeBackend(script).backend, createForms())
  return { chats, thread: chats.open('a') as Thread }
}

const started: Event = { type: 'turn_started', turn: turn(), message: question(), replaces: null }
const delta = (content: string): Event => ({ type: 'delta', session_id: 'a', turn_id: 1, content, thinking: '' })
const frame = () => new Promise(requestAnimationFrame)

it('ends in the same state wherever a fetch falls among the events', async () => {
  const notice = fault('history_left_out')
  const finished = turn({ status: 'done', notices: [notice] })
  const steps: [Event, Partial<Chat>][] = [
    [started, { turns: [turn()], messages: [question()] }],
    [{ type: 'notice', session_id: 'a', turn_id: 1, notice }, { turns: [turn({ notices: [notice] })] }],
    [delta('It is'), {}],
    [{ type: 'message_added', message: reply() }, { messages: [question(), reply()] }],
    ...(['pending', 'awaiting_approval', 'running', 'done'] as const).map((status): [Event, Partial<Chat>] => [
      { type: 'call_changed', call: call({ status }) },
      { calls: [call({ status })] },
    ]),
    [{ type: 'turn_finished', turn: finished }, { turns: [finished] }],
  ]
  const random = seeded(5)

  for (let round = 0; round < 200; round++) {
    const readAt = random.below(steps.length)
    const arrivesAt = random.below(steps.length)
    // A window that opened late misses the first events, but the fetch then has their records.
    const heardFrom = random.below(Math.min(readAt, arrivesAt) + 1)
    const stored = chat(Object.assign({}, ...steps.slice(0, readAt + 1).map(([, records]) => records)))
    const { chats, thread } = start({ get_chat: () => stored, send: () => turn() })

    for (const [index, [event]] of steps.entries()) {
      if (index >= heardFrom) chats.apply(event)
      if (index === arrivesAt) await Promise.all([chats.loadLatest(thread), chats.send('a', 'text')])
    }
    expect(thread.exchanges, `read at ${readAt}, arrived at ${arrivesAt}`).toEqual([
      { turn: finished, messages: [question(), reply()], calls: [call()], phase: null, writing: null },
    ])
  }
})

it('does not let a stale fetch bring back a replaced turn', async () => {
  const fetched = held<Chat>()
  const { chats, thread } = start({ get_chat: () => fetched.promise })
  void chats.loadLatest(thread)
  chats.apply({ type: 'turn_started', turn: turn({ id: 7 }), message: question({ id: 9, turn_id: 7 }), replaces: 2 })
  await fetched.release(chat({ turns: [1, 2, 3].map((id) => turn({ id, status: 'done' })) }))
  expect(thread.exchanges.map(({ turn }) => turn.id)).toEqual([1, 7])
})

it('shows all the deltas of a frame in one change', async () => {
  const { chats, thread } = start()
  chats.apply(started)
  const changed = vi.fn()
  watch(() => thread.exchanges[0]?.writing?.content, (content) => changed(content), { flush: 'sync' })
  for (const piece of ['你', '好', '!']) chats.apply(delta(piece))
  await frame()
  expect(changed.mock.calls).toEqual([['你好!']])
})

it('discards the deltas so far when the request is retried', async () => {
  const { chats, thread } = start()
  chats.apply(started)
  chats.apply(delta('Drawn'))
  await frame()
  chats.apply(delta('Waiting'))
  chats.apply({ type: 'phase', session_id: 'a', turn_id: 1, phase: 'retrying', since: 0 })
  chats.apply(delta('Again'))
  await frame()
  expect(thread.exchanges[0]?.writing?.content).toBe('Again')
})

it('follows a chat that is not open: running, asking, then unread', () => {
  const { chats } = start()
  chats.open('b')
  const events: Event[] = [
    started,
    { type: 'call_changed', call: call({ status: 'awaiting_approval' }) },
    { type: 'turn_finished', turn: turn({ status: 'done' }) },
  ]
  expect(events.map((event) => (chats.apply(event), chats.activityOf('a')))).toEqual(['running', 'approval', 'unread'])
  chats.open('a')
  expect(chats.activityOf('a')).toBeNull()
})
