<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Service, ServiceState } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import FoldOut from '@/components/FoldOut.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import type { Tone } from '@/lib/calls'
import { ElButton } from '@/widgets/button'
import ServiceLog from './ServiceLog.vue'

const TONES: Record<ServiceState, Tone> = { stopped: 'quiet', starting: 'busy', ready: 'good', restarting: 'warning', failed: 'bad' }

/**
 * Without an `mcpServer` it is the model server. A `remote` one is not our process, and has no log here.
 * One that is switched `off` has nothing to restart or to put right.
 */
const props = defineProps<{ title: string; note: string | null; service: Service; mcpServer: string | null; remote?: boolean; off?: boolean }>()
const { backend, toasts } = useDesk()
const restarting = ref(false)
const facts = computed(() => [props.note, props.service.restarts > 0 && t.value.monitor.restarts(props.service.restarts)].filter(Boolean))

async function restart() {
  const name = props.mcpServer
  restarting.value = true
  await toasts.attempt(() => (name === null ? backend.call('restart_model_server', {}) : backend.call('restart_server', { name })))
  restarting.value = false
}
</script>

<template>
  <div class="stack" :data-state="service.state">
    <div class="row">
      <span class="clip">{{ title }}</span>
      <ToneTag :tone="off ? 'quiet' : TONES[service.state]" data-test="service-state">{{ off ? t.monitor.off : t.monitor.states[service.state] }}</ToneTag>
      <span class="hint grow clip">{{ facts.join(' · ') }}</span>
      <ElButton v-if="!off" size="small" :disabled="restarting" data-test="restart" @click="restart">
        {{ remote ? t.monitor.reconnect : t.monitor.restart }}
      </ElButton>
      <slot name="actions" />
    </div>
    <slot />
    <FaultNote v-if="service.error && !off" :fault="service.error" data-test="service-fault" />
    <FoldOut v-if="!remote && !off" :label="t.monitor.log" data-test="service-log">
      <ServiceLog :key="`${service.state} ${service.restarts}`" :mcp-server="mcpServer" />
    </FoldOut>
  </div>
</template>
