import { ref, shallowRef } from 'vue'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'

/** Runs one action at a time, for a form that shows its own failure and so keeps what was typed. */
export function useAttempt() {
  const busy = ref(false)
  const fault = shallowRef<Fault | null>(null)

  /** Resolves to whether the action ran and worked. */
  async function attempt(action: () => Promise<unknown>): Promise<boolean> {
    if (busy.value) return false
    busy.value = true
    fault.value = null
    try {
      await action()
      return true
    } catch (thrown) {
      fault.value = toFault(thrown)
      return false
    } finally {
      busy.value = false
    }
  }

  return { busy, fault, attempt }
}
