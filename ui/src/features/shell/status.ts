import { shallowRef } from 'vue'
import { toFault, type Backend } from '@/backend'
import type { Event, Fault, SettingChange, Status } from '@/backend/protocol'

export function createStatus(backend: Backend) {
  const current = shallowRef<Status | null>(null)
  /** Why the engine could not open. */
  const fault = shallowRef<Fault | null>(null)

  function apply(event: Event) {
    if (event.type === 'status_changed') current.value = event.status
  }

  async function open(subscription: Promise<void>) {
    try {
      await subscription
      const fetched = await backend.call('get_status', {})
      // Every change is announced, so a status that came meanwhile is as new, or will be followed.
      current.value ??= fetched
      fault.value = null
    } catch (thrown) {
      fault.value = toFault(thrown)
    }
  }

  const change = (change: SettingChange) => backend.call('change_setting', { change })

  /** The environment variable that fixes a setting, if one does. */
  const fixedBy = (setting: 'model' | 'server' | 'workspace') =>
    current.value?.overridden.find((entry) => entry.setting === setting)?.variable

  return { current, fault, apply, open, change, fixedBy }
}

/** Which pages have something to put right. What is switched off troubles nobody. */
export function needsAttention({ model_server, mcp_servers, mcp_error, skills }: Status): Record<string, boolean> {
  return {
    monitor: model_server.service.state === 'failed',
    servers: mcp_error !== null || mcp_servers.some(({ enabled, service }) => enabled && service.state === 'failed'),
    skills: skills.some(({ enabled, errors }) => enabled && errors.length > 0),
  }
}
