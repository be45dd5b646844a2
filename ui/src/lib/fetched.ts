import { shallowRef, watch, type WatchSource } from 'vue'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'

/** Fetches for each value of `key`. The last reply stays until the next comes, and an overtaken one is dropped. */
export function useFetched<Key, Reply>(key: WatchSource<Key>, fetch: (key: Key) => Promise<Reply>) {
  const reply = shallowRef<Reply | null>(null)
  const fault = shallowRef<Fault | null>(null)

  watch(
    key,
    async (current, _, onCleanup) => {
      let wanted = true
      onCleanup(() => (wanted = false))
      try {
        const fetched = await fetch(current)
        if (wanted) [reply.value, fault.value] = [fetched, null]
      } catch (thrown) {
        if (wanted) fault.value = toFault(thrown)
      }
    },
    { immediate: true },
  )

  return { reply, fault }
}
