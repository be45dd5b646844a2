<script setup lang="ts">
import { computed } from 'vue'
import type { Tally } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { t } from '@/i18n'
import { formatAmount, formatDuration } from '@/i18n/format'

/** Measures of one `scale` share it, so that failures read against calls, and the median against the slow end. */
const MEASURES = [
  { name: 'calls', scale: 'calls', write: formatAmount },
  { name: 'failures', scale: 'calls', write: formatAmount },
  { name: 'median_ms', scale: 'p95_ms', write: formatDuration },
  { name: 'p95_ms', scale: 'p95_ms', write: formatDuration },
] as const

/** `all` is the sum of the others, and has no bars. */
const { tallies } = defineProps<{ title: string; tallies: Tally[]; all?: Tally }>()

const columns = computed(() =>
  MEASURES.map(({ name, scale, write }) => {
    const most = Math.max(1, ...tallies.map((tally) => tally[scale] ?? 0))
    return {
      name,
      text: ({ [name]: value }: Tally) => (value === null ? '—' : write(value)),
      width: (tally: Tally) => `${(100 * (tally[name] ?? 0)) / most}%`,
    }
  }),
)
</script>

<template>
  <div class="frame card">
    <table :aria-label="title">
      <thead>
        <tr>
          <th scope="col" class="name heading">{{ title }}</th>
          <th v-for="{ name } in columns" :key="name" scope="col" class="hint" :title="name === 'p95_ms' ? t.overview.p95Hint : undefined">{{ t.overview.measures[name] }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="tally in tallies" :key="tally.name" data-test="tally" :data-name="tally.name">
          <th scope="row">
            <div class="row">
              <span class="clip" :title="tally.name">{{ tally.name }}</span>
              <ToneTag v-if="tally.rising" tone="bad" data-test="rising">{{ t.overview.rising }}</ToneTag>
              <ToneTag v-if="tally.speed !== null" tone="quiet">{{ t.overview.perSecond(formatAmount(tally.speed)) }}</ToneTag>
            </div>
          </th>
          <td v-for="{ name, text, width } in columns" :key="name">
            {{ text(tally) }}
            <div class="track" aria-hidden="true"><div :class="name" :style="{ width: width(tally) }" /></div>
          </td>
        </tr>
        <tr v-if="all && tallies.length > 1" data-test="tally-all">
          <th scope="row" class="hint">{{ t.overview.all }}</th>
          <td v-for="{ name, text } in columns" :key="name">{{ text(all) }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.frame {
  overflow: hidden;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 13px;
  font-variant-numeric: tabular-nums;
  table-layout: fixed;
}

thead {
  background: var(--sunken);
}

tbody tr {
  border-top: 1px solid var(--line);
}

th,
td {
  padding: 7px 16px;
  text-align: start;
}

th:not(.heading) {
  font-weight: 400;
}

.name {
  width: 36%;
}

.track {
  overflow: hidden;
  border-radius: 2px;
  background: var(--hover);
}

.track div {
  height: 4px;
  background: var(--accent);
}

.track .failures {
  background: var(--bad);
}
</style>
