<script setup lang="ts">
import { computed, onMounted, useTemplateRef } from 'vue'
import type { Inspection, Span, Stage } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { colour } from '@/features/query/drawing'
import { say, t } from '@/i18n'
import { formatDuration } from '@/i18n/format'
import { focusOf, type Focus } from './inspection'
import TierTotals from './TierTotals.vue'

const COLOURS: Record<Stage, number> = { writing: 0, approval: 1, reading: 2, tool: 4, gathering: 5, loading: 6, waiting: 7 }

const props = defineProps<{ inspection: Inspection; now: number; focus: Focus }>()
const emit = defineEmits<{ choose: [focus: Focus] }>()
const list = useTemplateRef('list')

const timeline = computed(() => {
  const { turn, spans } = props.inspection
  // A turn that was interrupted may have spans that never ended, and those must not grow for ever.
  const openUntil = turn.status === 'running' ? props.now : (turn.finished_at ?? turn.started_at)
  const endOf = ({ start, end }: Span) => Math.max(start, end ?? openUntil)
  const first = Math.min(turn.started_at, ...spans.map(({ start }) => start))
  const length = Math.max(first + 1, openUntil, ...spans.map(endOf)) - first
  const share = (time: number) => `${(100 * time) / length}%`

  const rows = spans.map((span) => {
    const focus = focusOf(span)
    const took = endOf(span) - span.start
    const hasRecord = focus.call_id !== null || focus.request_id !== null
    const selected = hasRecord && (focus.call_id === null ? focus.request_id === props.focus.request_id : focus.call_id === props.focus.call_id)
    const background = span.failed ? 'var(--bad)' : colour(COLOURS[span.stage])
    return { span, focus, took, hasRecord, selected, bar: { left: share(span.start - first), width: share(took), background } }
  })
  return { length, rows }
})

// Only the list scrolls to the chosen row. The page stays at the diagnosis.
onMounted(() => {
  const row = list.value?.querySelector<HTMLElement>('[aria-pressed="true"]')
  if (list.value && row) list.value.scrollTop = row.offsetTop - list.value.clientHeight / 2
})
</script>

<template>
  <section class="waterfall card" data-test="waterfall">
    <div class="head row">
      <h3 class="heading grow">{{ t.inspect.timeline }}</h3>
      <span class="hint" data-test="turn-time">{{ formatDuration(timeline.length) }}</span>
    </div>
    <div ref="list" class="list">
      <button
        v-for="({ span, focus: own, took, hasRecord, selected, bar }, index) in timeline.rows"
        :key="index"
        type="button"
        class="span"
        :disabled="!hasRecord"
        :aria-pressed="selected"
        data-test="span"
        :data-stage="span.stage"
        :data-failed="span.failed"
        :data-nested="span.is_nested"
        :data-stronger="span.is_stronger"
        @click="emit('choose', own)"
      >
        <span class="clip" :class="{ nested: span.is_nested }" :title="span.label ? say(span.label) : undefined">
          {{ t.inspect.stages[span.stage] }}
          <ToneTag v-if="span.is_stronger" tone="busy">{{ t.stronger.name }}</ToneTag>
          <span v-if="span.failed" class="failed">{{ t.call.statuses.failed }}</span>
          <span v-if="span.label" class="hint">{{ say(span.label) }}</span>
        </span>
        <span class="track"><span class="bar" :style="bar" data-test="span-bar" /></span>
        <span class="figure hint">{{ span.tokens === null ? '' : t.inspect.tokens(span.tokens) }}</span>
        <span class="figure hint" data-test="span-time">{{ formatDuration(took) }}</span>
      </button>
    </div>
    <TierTotals :tiers="inspection.tiers" />
  </section>
</template>

<style scoped>
.waterfall {
  overflow: hidden;
}

.head {
  padding: 8px 16px;
  background: var(--sunken);
}

.list {
  position: relative;
  max-height: 236px;
  overflow-y: auto;
}

.span {
  display: grid;
  grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 96px 80px;
  align-items: center;
  gap: 10px;
  width: 100%;
  padding: 4px 16px;
  font-size: 13px;
}

.span:enabled:hover {
  background: var(--hover);
}

.span[aria-pressed='true'],
.span[aria-pressed='true']:hover {
  background: var(--accent-soft);
}

.clip > span {
  margin-left: 6px;
}

.nested {
  margin-left: 6px;
  padding-left: 12px;
  border-left: 2px solid var(--line-strong);
}

.failed {
  color: var(--bad);
}

.track {
  position: relative;
  height: 10px;
}

.bar {
  position: absolute;
  min-width: 3px;
  height: 100%;
  border-radius: 3px;
}

.figure {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}
</style>
