// One chat as the window knows it. Events and fetched records overlap and come in any order, so
// every record is merged by id, and nothing that has finished is ever taken back.

import { markRaw, shallowReactive } from 'vue'
import type { Chat, Fault, Message, Phase, ToolCall, Turn } from '@/backend/protocol'
import { laterCall } from '@/lib/calls'

export interface Writing {
  content: string
  thinking: string
}

/** A turn with all that belongs to it. Each is reactive by itself, so a change redraws only that one. */
export interface Exchange {
  turn: Turn
  messages: Message[]
  calls: ToolCall[]
  phase: { phase: Phase; since: number } | null
  /** The step that the model is writing, which is not stored yet. */
  writing: Writing | null
}

export interface Thread {
  readonly id: string
  /** Oldest first. */
  exchanges: Exchange[]
  loaded: boolean
  hasEarlier: boolean
  /** Ranges of turn ids that Retry or an edit took out, which a late record must not bring back. */
  readonly replaced: { from: number; before: number }[]
}

export function newThread(id: string): Thread {
  return shallowReactive({ id, exchanges: [], loaded: false, hasEarlier: false, replaced: markRaw([]) })
}

export const isRunning = (thread: Thread | null | undefined) => thread?.exchanges.at(-1)?.turn.status === 'running'

/** The exchange of a turn, begun now if this is the first word of it. A replaced turn has none. */
export function exchangeOf(thread: Thread, id: number): Exchange | undefined {
  if (thread.replaced.some(({ from, before }) => from <= id && id < before)) return undefined
  const at = thread.exchanges.findLastIndex(({ turn }) => turn.id <= id)
  if (thread.exchanges[at]?.turn.id === id) return thread.exchanges[at]

  const turn: Turn = {
    id,
    session_id: thread.id,
    status: 'running',
    error: null,
    notices: [],
    skill: null,
    diagnosis: null,
    sent: [],
    is_rerun: false,
    superseded: false,
    started_at: Date.now(),
    finished_at: null,
  }
  const exchange = shallowReactive<Exchange>({ turn, messages: [], calls: [], phase: null, writing: null })
  thread.exchanges = thread.exchanges.toSpliced(at + 1, 0, exchange)
  return exchange
}

export function mergeChat(thread: Thread, chat: Chat) {
  chat.turns.forEach((turn) => mergeTurn(thread, turn))
  chat.messages.forEach((message) => mergeMessage(thread, message))
  chat.calls.forEach((call) => mergeCall(thread, call))
}

export function startTurn(thread: Thread, turn: Turn, replaces: number | null) {
  if (replaces !== null) dropTurns(thread, replaces, turn.id)
  mergeTurn(thread, turn)
}

export function mergeTurn(thread: Thread, turn: Turn) {
  if (turn.superseded) return dropTurns(thread, turn.id, turn.id + 1)
  const exchange = exchangeOf(thread, turn.id)
  if (exchange?.turn.status !== 'running') return
  // The reply to `send` may come after the turn has taken up a skill.
  const skill = turn.status === 'running' ? (turn.skill ?? exchange.turn.skill) : turn.skill
  exchange.turn = { ...turn, skill, notices: distinct([...exchange.turn.notices, ...turn.notices]) }
  if (turn.status !== 'running') Object.assign(exchange, { phase: null, writing: null })
}

export function mergeNotice(thread: Thread, turnId: number, notice: Fault) {
  const exchange = exchangeOf(thread, turnId)
  if (exchange) exchange.turn = { ...exchange.turn, notices: distinct([...exchange.turn.notices, notice]) }
}

export function mergeMessage(thread: Thread, message: Message) {
  const exchange = exchangeOf(thread, message.turn_id)
  if (exchange && !exchange.messages.some(({ id }) => id === message.id)) {
    exchange.messages = withRecord(exchange.messages, message)
  }
}

export function mergeCall(thread: Thread, call: ToolCall) {
  const exchange = call.turn_id === null ? undefined : exchangeOf(thread, call.turn_id)
  if (!exchange) return
  const known = exchange.calls.find(({ id }) => id === call.id)
  exchange.calls = withRecord(exchange.calls, laterCall(known, call))
}

function dropTurns(thread: Thread, from: number, before: number) {
  thread.replaced.push({ from, before })
  thread.exchanges = thread.exchanges.filter(({ turn }) => turn.id < from || turn.id >= before)
}

function withRecord<T extends { id: number }>(records: T[], record: T): T[] {
  return [...records.filter(({ id }) => id !== record.id), record].sort((a, b) => a.id - b.id)
}

function distinct(notices: Fault[]): Fault[] {
  return [...new Map(notices.map((notice) => [notice.message.en, notice])).values()]
}
