import { onScopeDispose, shallowRef } from 'vue'
import type { JsonValue, ToolCall } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { useAttempt } from '@/lib/attempt'
import { hasEnded, laterCall } from '@/lib/calls'

let trials = 0

/** Runs a tool outside any chat, and follows its call. A call that outlasts the calling component is stopped. */
export function useTrial() {
  const { backend, toasts, onEvent } = useDesk()
  const { busy, fault, attempt } = useAttempt()
  const call = shallowRef<ToolCall | null>(null)
  let running: { job: string; name: string } | null = null

  function show(latest: ToolCall) {
    call.value = laterCall(call.value?.id === latest.id ? call.value : undefined, latest)
  }

  const run = (name: string, values: JsonValue) =>
    attempt(async () => {
      const job = `try-${Date.now()}-${trials++}`
      call.value = null
      running = { job, name }
      show(await backend.call('call_tool', { job, name, arguments: values }).finally(() => (running = null)))
    })

  onEvent((event) => {
    if (event.type !== 'call_changed') return
    // A call does not name its job. One that has ended already may be an earlier trial that was stopped.
    const begins = event.call.session_id === null && event.call.name === running?.name && !hasEnded(event.call)
    if (call.value ? call.value.id === event.call.id : begins) show(event.call)
  })

  onScopeDispose(() => {
    const job = running?.job
    if (job) void toasts.attempt(() => backend.call('cancel_job', { job }))
  })

  return { call, busy, fault, run }
}
