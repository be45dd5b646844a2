import { computed, shallowReactive, shallowRef, watch, type Ref } from 'vue'
import type { CallFilter, ToolCall } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { laterCall } from '@/lib/calls'
import { matches } from '@/lib/search'

export type Filter = Omit<CallFilter, 'before'>

/** The calls that pass `filter`, newest first: fetched pages with live events merged in. */
export function useCallLog(filter: Readonly<Ref<Filter>>) {
  const { backend, toasts, onEvent } = useDesk()
  // Calls that fail the filter stay here too, or a stale page could bring back their earlier state.
  const known = shallowReactive(new Map<number, ToolCall>())
  /** The oldest call fetched while older ones remain. Showing any below it would hide a gap. */
  const floor = shallowRef<number | null>(null)
  /** The calls that the engine gave for this filter. It searches in its own way, so its word is taken. */
  const found = shallowReactive(new Set<number>())
  const loading = shallowRef(false)
  let latest = 0

  const merge = (call: ToolCall) => known.set(call.id, laterCall(known.get(call.id), call))

  const calls = computed(() => {
    const { statuses, name, session_id, server, text } = filter.value
    return [...known.values()]
      .filter((call) => call.id >= (floor.value ?? 0) && (statuses.length === 0 || statuses.includes(call.status)))
      .filter((call) => (name === null || call.name === name) && (session_id === null || call.session_id === session_id))
      .filter(({ provider }) => server === null || (provider?.kind === 'mcp' && provider.name === server))
      .filter((call) => text === null || found.has(call.id) || mentions(call, text))
      .sort((a, b) => b.id - a.id)
  })

  async function load(before: number | null) {
    const request = ++latest
    loading.value = true
    await toasts.attempt(async () => {
      const page = await backend.call('list_calls', { filter: { ...filter.value, before } })
      if (request !== latest) return
      if (before === null) found.clear()
      page.calls.forEach(({ id }) => found.add(id))
      page.calls.forEach(merge)
      floor.value = page.has_more ? (page.calls.at(-1)?.id ?? null) : null
    })
    if (request === latest) loading.value = false
  }

  onEvent((event) => {
    if (event.type === 'call_changed') merge(event.call)
    if (event.type !== 'session_deleted') return
    for (const call of known.values()) {
      if (call.session_id === event.session_id) known.delete(call.id)
    }
  })
  watch(filter, () => load(null), { immediate: true })

  return { calls, loading, hasMore: computed(() => floor.value !== null), more: () => load(floor.value) }
}

function mentions(call: ToolCall, text: string): boolean {
  return text.split(/\s+/).every((word) => matches(word, call.name, JSON.stringify(call.arguments), call.result ?? ''))
}
