import { computed, shallowReactive, shallowRef, watch } from 'vue'
import type { Turn } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { useAttempt } from '@/lib/attempt'
import { useLive } from '@/lib/live'

type Page = [turn: Turn, request: string][]

/** The turns of all chats, newest first. The latest page is fetched again whenever a turn starts or ends. */
export function useTurnLog(onlyFailed: boolean) {
  const { backend, onEvent } = useDesk()
  const fetchPage = (before: number | null) => backend.call('list_turns', { only_failed: onlyFailed, before })
  const latest = useLive(() => fetchPage(null))
  const older = useAttempt()
  const known = shallowReactive(new Map<number, Page[number]>())
  const turns = computed(() => [...known.values()].sort(([a], [b]) => b.id - a.id))
  /** A page does not say whether another follows, so the next one is fetched before it is asked for. */
  const ahead = shallowRef<Page | null>(null)

  const merge = (page: Page) => page.forEach((entry) => known.set(entry[0].id, entry))

  function lookAhead() {
    const oldest = turns.value.at(-1)?.[0]
    if (oldest) void older.attempt(async () => (ahead.value = await fetchPage(oldest.id)))
  }

  function more() {
    merge(ahead.value ?? [])
    lookAhead()
  }

  watch(latest.reply, (page) => {
    merge(page ?? [])
    if (ahead.value === null) lookAhead()
  })

  onEvent((event) => {
    if (event.type === 'session_deleted') {
      for (const [turn] of turns.value) {
        if (turn.session_id === event.session_id) known.delete(turn.id)
      }
      ahead.value = null
      latest.refresh()
    }
    if ('turn' in event && !event.turn.is_rerun) latest.refresh()
  })

  return {
    turns,
    loaded: computed(() => latest.reply.value !== null),
    fault: computed(() => latest.fault.value ?? older.fault.value),
    hasMore: computed(() => Boolean(ahead.value?.length)),
    loading: older.busy,
    more,
  }
}
