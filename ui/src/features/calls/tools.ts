import { shallowRef, watch } from 'vue'
import type { ToolInfo } from '@/backend/protocol'
import { useDesk } from '@/desk'

/** Every tool, fetched again whenever servers or skills may have changed. */
export function useTools() {
  const { backend, status, toasts } = useDesk()
  const tools = shallowRef<ToolInfo[]>([])
  let latest = 0

  const refresh = () =>
    toasts.attempt(async () => {
      const request = ++latest
      const fetched = await backend.call('list_tools', {})
      if (request === latest) tools.value = fetched
    })

  async function turn({ name }: ToolInfo, enabled: boolean) {
    await toasts.attempt(() => backend.call('switch_tool', { name, enabled }))
    await refresh()
  }

  watch(status.current, refresh, { immediate: true })
  return { tools, refresh, turn }
}
