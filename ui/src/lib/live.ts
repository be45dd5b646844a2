import { onScopeDispose, shallowRef } from 'vue'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'

/** The rest after each fetch, which leaves the cores to the model however many events come. */
export const REST_MS = 250

/**
 * Fetches at once, and again for `refresh`. Fetches never overlap, so a slow reply is still shown
 * and no old one follows a new one. All the calls during a fetch or its rest lead to one more.
 */
export function useLive<Reply>(fetch: () => Promise<Reply>) {
  const reply = shallowRef<Reply | null>(null)
  const fault = shallowRef<Fault | null>(null)
  let busy = false
  let wanted = false
  let ended = false

  async function run() {
    busy = true
    wanted = false
    try {
      reply.value = await fetch()
      fault.value = null
    } catch (thrown) {
      fault.value = toFault(thrown)
    }
    setTimeout(() => {
      busy = false
      if (wanted) refresh()
    }, REST_MS)
  }

  function refresh() {
    wanted = true
    if (!busy && !ended) void run()
  }

  onScopeDispose(() => (ended = true))
  refresh()
  return { reply, fault, refresh }
}
