<script setup lang="ts">
import { ref } from 'vue'
import LongText from '@/components/LongText.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'

/** The newest lines matter most, so only these are shown. Copy takes all that the engine keeps. */
const SHOWN_LINES = 30

const { mcpServer } = defineProps<{ mcpServer: string | null }>()
const { backend, toasts } = useDesk()
const log = ref<string | null>(null)

const refresh = () => toasts.attempt(async () => (log.value = (await backend.call('get_log', { mcp_server: mcpServer })).trim()))
void refresh()
</script>

<template>
  <div v-if="log !== null" class="stack">
    <LongText v-if="log" :text="log.split('\n').slice(-SHOWN_LINES).join('\n')" />
    <p v-else class="hint">{{ t.monitor.emptyLog }}</p>
    <div class="row">
      <button type="button" class="link" data-test="refresh-log" @click="refresh">{{ t.monitor.refreshLog }}</button>
      <button v-if="log" type="button" class="link" data-test="copy-log" @click="toasts.copy(log)">{{ t.common.copy }}</button>
    </div>
  </div>
</template>
