import { computed, shallowRef, watch, type Ref } from 'vue'
import { toFault, type Backend } from '@/backend'
import type { Fault, Models, Status } from '@/backend/protocol'

/** Well within the time that a server keeps an unused model loaded. */
const WARM_EVERY_MS = 30_000

export function createModels(backend: Backend, status: Ref<Status | null>) {
  /** Null until the model server has answered, and again when it fails. */
  const list = shallowRef<Models | null>(null)
  const fault = shallowRef<Fault | null>(null)
  const needsSetUp = computed(() => list.value?.current === null || fault.value?.code === 'ollama_missing')
  let latest = 0
  let warmedAt = -Infinity

  async function refresh() {
    const request = ++latest
    const outcome = await backend.call('list_models', {}).then(
      (models) => ({ models, failure: null }),
      (thrown) => ({ models: null, failure: toFault(thrown) }),
    )
    if (request !== latest) return
    if (outcome.models?.current !== list.value?.current) warmedAt = -Infinity
    list.value = outcome.models
    fault.value = outcome.failure
  }

  /** A server that has failed is not tried again until it is asked to restart. */
  async function retry() {
    if (status.value?.model_server.service.state === 'failed') {
      // If it fails again, the listing below fails for the same reason and shows it.
      await backend.call('restart_model_server', {}).catch(() => undefined)
    }
    await refresh()
  }

  function warm() {
    if (Date.now() - warmedAt < WARM_EVERY_MS) return
    warmedAt = Date.now()
    // Warming only saves time. Whatever stops it is reported by the turn that follows.
    backend.call('warm', {}).catch(() => undefined)
  }

  watch(status, (now, before) => {
    if (!now || !before) return
    const { state } = now.model_server.service
    const becameReady = state === 'ready' && before.model_server.service.state !== 'ready'
    // Listing may itself start a failed server, so a failure that is already known is not fetched again.
    const newlyFailed = state === 'failed' && before.model_server.service.state !== 'failed' && !fault.value
    const chosen = now.settings.model !== before.settings.model || now.settings.server !== before.settings.server
    const visionChosen = now.settings.roles.vision !== before.settings.roles.vision
    if (becameReady || newlyFailed || chosen || visionChosen) void refresh()
  })

  return { list, fault, needsSetUp, refresh, retry, warm }
}
