import { computed, shallowReactive, shallowRef, watch } from 'vue'
import type { Event, Inspection, Span, ToolCall } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { laterCall } from '@/lib/calls'
import { useLive } from '@/lib/live'

/** How often open spans grow. A turn that another program runs announces nothing here, so it is also fetched this often. */
const TICK_MS = 1000

/** The records to show. A diagnosis may name both a call and the request that made it. */
export type Focus = Pick<Span, 'request_id' | 'call_id'>

/** One turn's inspection, kept current while it runs. Another turn needs another component. */
export function useInspection(turnId: number) {
  const { backend, toasts, onEvent } = useDesk()
  const { reply, fault, refresh } = useLive(() => backend.call('inspect_turn', { turn_id: turnId }))
  /** Only events say how far a long call has got. */
  const announced = shallowReactive(new Map<number, ToolCall>())
  const inspection = computed<Inspection | null>(
    () => reply.value && { ...reply.value, calls: reply.value.calls.map((call) => laterCall(announced.get(call.id), call)) },
  )
  const running = computed(() => reply.value?.turn.status === 'running' && !fault.value)
  const now = shallowRef(Date.now())

  onEvent((event) => {
    if (event.type === 'call_changed' && event.call.turn_id === turnId) announced.set(event.call.id, event.call)
    // A rerun does not say whose it is.
    if (turnOf(event) === turnId || (event.type === 'turn_started' && event.turn.is_rerun)) refresh()
  })

  watch(reply, () => (now.value = Date.now()))
  watch(running, (runs, _, onCleanup) => {
    if (!runs) return
    const timer = setInterval(() => {
      now.value = Date.now()
      refresh()
    }, TICK_MS)
    onCleanup(() => clearInterval(timer))
  })

  const stop = () => toasts.attempt(async () => reply.value && backend.call('stop', { session_id: reply.value.turn.session_id }))

  return { inspection, fault, running, now, refresh, stop }
}

/** The turn whose records an event changes. A delta changes none. */
function turnOf(event: Event): number | null {
  if ('turn' in event) return event.turn.id
  if (event.type === 'call_changed') return event.call.turn_id
  if (event.type === 'message_added') return event.message.turn_id
  return event.type === 'phase' || event.type === 'notice' ? event.turn_id : null
}

/** A span may name both records. A nested one stands for its request, and any other for its call. */
export function focusOf({ request_id, call_id, is_nested }: Span): Focus {
  return is_nested || call_id === null ? { request_id, call_id: null } : { request_id: null, call_id }
}

/** What the diagnosis points at, or else the latest record. */
export function firstFocus({ turn: { diagnosis }, requests, calls }: Inspection): Focus {
  if (diagnosis && (diagnosis.request_id !== null || diagnosis.call_id !== null)) return diagnosis
  const request = requests.at(-1)
  return { request_id: request?.id ?? null, call_id: request ? null : (calls.at(-1)?.id ?? null) }
}
