<script setup lang="ts">
import { computed } from 'vue'
import type { Inspection } from '@/backend/protocol'
import CallCard from '@/features/calls/CallCard.vue'
import { say, t } from '@/i18n'
import { formatAmount, formatDuration } from '@/i18n/format'
import TurnAnswer from './TurnAnswer.vue'
import TurnState from './TurnState.vue'

/** The slot holds the side's links. */
const { inspection, now } = defineProps<{ title: string; inspection: Inspection; now: number }>()
const turn = computed(() => inspection.turn)

function tokens(kind: 'prompt_tokens' | 'reply_tokens') {
  const counts = inspection.requests.flatMap(({ usage }) => usage[kind] ?? [])
  return counts.length > 0 ? formatAmount(counts.reduce((sum, count) => sum + count)) : '—'
}

/** What both sides have comes first, so that it lines up. */
const facts = computed(() => {
  const { setup, requests, request } = inspection
  const { rerun, monitor, inspect, call } = t.value
  const end = turn.value.status === 'running' ? now : turn.value.finished_at
  const guided = setup?.guided ?? null
  return [
    { name: rerun.model, value: [...new Set(requests.map(({ model }) => model))].join(', ') || setup?.model || '—' },
    { name: monitor.duration, value: end === null ? '—' : formatDuration(end - turn.value.started_at) },
    { name: rerun.tokens, value: rerun.usage(tokens('prompt_tokens'), tokens('reply_tokens')) },
    { name: rerun.results, value: rerun.sources[setup?.live === false ? 'recorded' : 'live'] },
    { name: inspect.request, value: request },
    { name: rerun.instructions, value: setup?.instructions },
    { name: rerun.tools, value: setup?.tools && (setup.tools.join(', ') || call.noArguments) },
    { name: rerun.guided, value: guided !== null && rerun.guidance[guided ? 'on' : 'off'] },
  ].filter(({ value }) => value)
})
</script>

<template>
  <section class="side card padded stack" data-test="side" :data-turn="turn.id" :data-status="turn.status" :data-cause="turn.diagnosis?.cause">
    <div class="row">
      <h3 class="heading">{{ title }}</h3>
      <TurnState :turn="turn" />
      <span class="grow" />
      <slot />
    </div>
    <p v-if="turn.diagnosis" class="caution" data-test="side-diagnosis">{{ t.inspect.layers[turn.diagnosis.layer] }} · {{ say(turn.diagnosis.sentence) }}</p>
    <p v-else-if="turn.status === 'done'" class="fine" data-test="side-fine">{{ t.rerun.noProblem }}</p>
    <dl data-test="side-facts">
      <template v-for="{ name, value } in facts" :key="name">
        <dt class="hint">{{ name }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </dl>
    <CallCard v-for="call in inspection.calls" :key="call.id" :call="call" />
    <p v-if="inspection.calls.length === 0 && turn.status !== 'running'" class="hint">{{ t.rerun.noCalls }}</p>
    <TurnAnswer :inspection="inspection" />
  </section>
</template>

<style scoped>
.side {
  overflow-wrap: anywhere;
}

.fine {
  color: var(--good);
  font-size: 13px;
}

dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 2px 12px;
  font-size: 13px;
}

dd {
  max-height: 80px;
  overflow-y: auto;
  white-space: pre-wrap;
}
</style>
