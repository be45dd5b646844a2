import { ref, shallowRef, watch } from 'vue'
import type { Session } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { TYPING_PAUSE_MS } from '@/lib/search'

export function useSearch() {
  const { backend, sessions, toasts } = useDesk()
  const query = ref('')
  /** Null while nothing is searched for. */
  const found = shallowRef<Session[] | null>(null)

  watch([() => query.value.trim(), sessions.list], ([search], _, onCleanup) => {
    if (!search) {
      found.value = null
      return
    }
    let wanted = true
    async function run() {
      const reply = await backend.call('list_sessions', { search })
      if (wanted) found.value = reply
    }
    const timer = setTimeout(() => toasts.attempt(run), TYPING_PAUSE_MS)
    onCleanup(() => {
      wanted = false
      clearTimeout(timer)
    })
  })

  return { query, found }
}
