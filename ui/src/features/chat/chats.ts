// The open chat and every chat that is running, kept current by events.

import { shallowReactive } from 'vue'
import type { Backend } from '@/backend'
import type { Event, ToolCall } from '@/backend/protocol'
import type { Forms } from '@/features/calls/forms'
import { hasEnded } from '@/lib/calls'
import {
  exchangeOf, isRunning, mergeCall, mergeChat, mergeMessage, mergeNotice, mergeTurn, newThread, startTurn,
  type Exchange, type Thread, type Writing,
} from './thread'

export type Activity = 'running' | 'approval' | 'unread'

export function createChats(backend: Backend, forms: Forms) {
  const threads = shallowReactive(new Map<string, Thread>())
  const unread = shallowReactive(new Set<string>())
  /** A deleted chat's turn may still report its end. */
  const deleted = new Set<string>()
  /** The chats that reruns take place in. Only the monitor shows those. */
  const hidden = new Set<string>()
  /** Their calls that have not ended. One may wait for the user while no page shows it. */
  const unfinished = shallowReactive(new Map<number, ToolCall>())
  const frames = createFrames()
  let openId: string | null = null

  function threadOf(id: string): Thread {
    const thread = threads.get(id) ?? newThread(id)
    if (!deleted.has(id) && !hidden.has(id)) threads.set(id, thread)
    return thread
  }

  function runningExchange(sessionId: string, turnId: number) {
    const exchange = exchangeOf(threadOf(sessionId), turnId)
    return exchange?.turn.status === 'running' ? exchange : undefined
  }

  function applyCall(call: ToolCall) {
    if (call.session_id === null) return
    if (hidden.has(call.session_id)) {
      if (hasEnded(call)) unfinished.delete(call.id)
      else unfinished.set(call.id, call)
      return
    }
    // Undo can reach a turn that ended long ago. One that is not loaded must not be taken for a new, running turn.
    const loaded = threads.get(call.session_id)?.exchanges.some(({ turn }) => turn.id === call.turn_id)
    if (loaded || !call.saved?.undone) mergeCall(threadOf(call.session_id), call)
  }

  function hide(id: string) {
    hidden.add(id)
    threads.delete(id)
  }

  function apply(event: Event): void {
    if ('turn' in event && event.turn.is_rerun) return hide(event.turn.session_id)
    switch (event.type) {
      case 'turn_started':
        startTurn(threadOf(event.turn.session_id), event.turn, event.replaces)
        return mergeMessage(threadOf(event.turn.session_id), event.message)
      case 'phase': {
        const exchange = runningExchange(event.session_id, event.turn_id)
        if (exchange) exchange.phase = { phase: event.phase, since: event.since }
        if (exchange && event.phase === 'retrying') frames.discard(exchange)
        return
      }
      case 'delta': {
        const exchange = runningExchange(event.session_id, event.turn_id)
        if (exchange) frames.append(exchange, event)
        return
      }
      case 'message_added': {
        const exchange = runningExchange(event.message.session_id, event.message.turn_id)
        if (exchange) frames.discard(exchange)
        return mergeMessage(threadOf(event.message.session_id), event.message)
      }
      case 'call_changed':
        return applyCall(event.call)
      case 'notice':
        return mergeNotice(threadOf(event.session_id), event.turn_id, event.notice)
      case 'turn_changed':
        return mergeTurn(threadOf(event.turn.session_id), event.turn)
      case 'turn_finished':
        if (event.turn.session_id !== openId && event.turn.status !== 'cancelled') unread.add(event.turn.session_id)
        return mergeTurn(threadOf(event.turn.session_id), event.turn)
      case 'session_deleted':
        deleted.add(event.session_id)
        threads.delete(event.session_id)
        return
      case 'session_changed':
        deleted.delete(event.session.id)
        return
      case 'form_changed':
      case 'status_changed':
      case 'notes_changed':
      case 'checks_changed':
      case 'job_progress':
        return
      default:
        return event satisfies never
    }
  }

  /** Makes a chat the open one. The one before is let go unless it is running: it can be fetched again. */
  function open(id: string | null): Thread | null {
    if (openId !== null && openId !== id && !isRunning(threads.get(openId))) threads.delete(openId)
    openId = id
    if (id === null) return null
    unread.delete(id)
    deleted.delete(id)
    return threadOf(id)
  }

  async function loadLatest(thread: Thread) {
    const chat = await backend.call('get_chat', { session_id: thread.id, before: null })
    mergeChat(thread, chat)
    if (!thread.loaded) thread.hasEarlier = chat.has_earlier
    thread.loaded = true
  }

  async function loadEarlier(thread: Thread) {
    const chat = await backend.call('get_chat', { session_id: thread.id, before: thread.exchanges[0]?.turn.id ?? null })
    mergeChat(thread, chat)
    thread.hasEarlier = chat.has_earlier
  }

  async function send(sessionId: string | null, text: string, replaces: number | null = null, attachments: string[] = []) {
    const turn = await backend.call('send', { session_id: sessionId, text, replaces, attachments })
    startTurn(threadOf(turn.session_id), turn, replaces)
    return turn
  }

  function activityOf(id: string): Activity | null {
    const last = threads.get(id)?.exchanges.at(-1)
    if (last?.turn.status !== 'running') return unread.has(id) ? 'unread' : null
    return last.calls.some(forms.needsUser) ? 'approval' : 'running'
  }

  const hiddenCalls = () => [...unfinished.values()]

  return { apply, open, loadLatest, loadEarlier, send, activityOf, hiddenCalls }
}

/** Gathers deltas and shows them together at the next frame. */
function createFrames() {
  const waiting = new Map<Exchange, Writing>()
  let requested = false

  function draw() {
    requested = false
    for (const [exchange, writing] of waiting) {
      if (exchange.turn.status === 'running') exchange.writing = writing
    }
    waiting.clear()
  }

  function append(exchange: Exchange, delta: Writing) {
    const { content, thinking } = waiting.get(exchange) ?? exchange.writing ?? { content: '', thinking: '' }
    waiting.set(exchange, { content: content + delta.content, thinking: thinking + delta.thinking })
    if (!requested) requestAnimationFrame(draw)
    requested = true
  }

  function discard(exchange: Exchange) {
    waiting.delete(exchange)
    exchange.writing = null
  }

  return { append, discard }
}
