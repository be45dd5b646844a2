import { computed, shallowRef, watch } from 'vue'
import type { Backend } from '@/backend'
import type { Event, Session } from '@/backend/protocol'
import { recall, remember } from '@/lib/storage'

export function createSessions(backend: Backend) {
  const byId = shallowRef(new Map<string, Session>())
  const loaded = shallowRef(false)
  const list = computed(() =>
    [...byId.value.values()].sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.updated_at - a.updated_at),
  )
  /** The chat to come back to, from another page or at the next launch. */
  const lastOpened = shallowRef(recall('last-chat'))
  watch(lastOpened, (id) => remember('last-chat', id))

  /** The events since the fetch under way began. They are replayed over its reply, which may be older. */
  let meanwhile: Event[] | null = null

  function apply(event: Event) {
    if (event.type !== 'session_changed' && event.type !== 'session_deleted') return
    meanwhile?.push(event)
    const next = new Map(byId.value)
    if (event.type === 'session_changed') next.set(event.session.id, event.session)
    else next.delete(event.session_id)
    byId.value = next
    if (event.type === 'session_deleted' && event.session_id === lastOpened.value) lastOpened.value = null
  }

  async function refresh() {
    const events: Event[] = (meanwhile = [])
    const fetched = await backend.call('list_sessions', { search: null })
    if (meanwhile !== events) return
    meanwhile = null
    byId.value = new Map(fetched.map((session) => [session.id, session]))
    events.forEach(apply)
    loaded.value = true
  }

  const titleOf = (id: string | null) => (id === null ? undefined : byId.value.get(id)?.title)

  return { list, loaded, lastOpened, titleOf, apply, refresh }
}
