<script setup lang="ts">
import { ArrowDown, ArrowRight, CircleCheck, CircleClose, Clock, Lock, Remove } from '@element-plus/icons-vue'
import { computed } from 'vue'
import type { ToolCall } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { toneOf } from '@/lib/calls'
import CallDetails from './CallDetails.vue'
import CallDuration from './CallDuration.vue'
import CallProgress from './CallProgress.vue'
import CallRequest from './CallRequest.vue'

const ICONS = { quiet: Remove, busy: Clock, good: CircleCheck, warning: Lock, bad: CircleClose }

/** A `sought` card is the one that the tool monitor pointed to. */
const { call } = defineProps<{ call: ToolCall; sought?: boolean }>()
const open = defineModel<boolean>('open')
const { forms } = useDesk()
const asking = computed(() => forms.needsUser(call))
const tone = computed(() => (asking.value ? 'warning' : toneOf(call.status)))
const outcome = computed(() => (call.status === 'done' && call.summary ? say(call.summary) : t.value.call.statuses[call.status]))
</script>

<template>
  <div class="call card" :class="[tone, { sought }]" data-test="tool-card" :data-call="call.id" :data-tool="call.name" :data-status="call.status">
    <button type="button" class="head row" :aria-expanded="open" data-test="tool-toggle" @click="open = !open">
      <component :is="ICONS[tone]" class="icon state" aria-hidden="true" />
      <span class="clip" :title="say(call.label)" data-test="tool-label">{{ say(call.label) }}</span>
      <span class="outcome hint clip" data-test="tool-summary">{{ outcome }}</span>
      <CallDuration v-if="call.status === 'running'" class="hint" :call="call" />
      <component :is="open ? ArrowDown : ArrowRight" class="icon arrow" aria-hidden="true" />
    </button>
    <CallProgress v-if="call.status === 'running' && call.progress" class="progress" :progress="call.progress" />
    <CallDetails v-if="open" class="part" :call="call" />
    <div v-if="asking" class="part"><CallRequest :call="call" :with-arguments="!open" /></div>
  </div>
</template>

<style scoped>
.call {
  background: var(--sunken);
}

.sought {
  border-color: var(--accent);
}

.warning {
  border-color: color-mix(in srgb, var(--warning) 45%, transparent);
  background: var(--warning-soft);
}

.head {
  width: 100%;
  padding: 8px 12px;
  border-radius: 9px;
}

.outcome {
  flex: 1 0 6em;
}

.state,
.arrow {
  color: var(--muted);
}

.arrow {
  width: 12px;
}

.good .state,
.busy .state {
  color: var(--accent);
}

.warning .state {
  color: var(--warning);
}

.bad .state,
.bad .outcome {
  color: var(--bad);
}

.progress {
  padding: 0 12px 8px 36px;
}

.part {
  padding: 12px 14px;
  border-top: 1px solid var(--hover);
}
</style>
