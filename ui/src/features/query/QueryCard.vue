<script setup lang="ts">
import { computed, defineAsyncComponent, ref, useTemplateRef } from 'vue'
import type { Chart, QueryResult, RowSet, ToolCall } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import { useDesk } from '@/desk'
import { exportName } from '@/features/sessions/names'
import { say, t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { columnStyle } from './cells'
import { notesOn, suitsPie } from './chart'
import { toPicture } from './picture'
import QueryChart from './QueryChart.vue'
import QueryTable from './QueryTable.vue'

const RowsDialog = defineAsyncComponent(() => import('./RowsDialog.vue'))

const { call, query } = defineProps<{ call: ToolCall; query: QueryResult }>()
const { backend, toasts, saveAs } = useDesk()
const chart = useTemplateRef('chart')
const opened = ref<RowSet>()

/** The one cell of a result that has no other. */
const figure = computed(() => {
  const { columns, rows, total } = query.table
  return columns.length === 1 && total === 1 ? columnStyle(query.table, 0).write(rows[0]?.[0]) || '—' : null
})

const view = ref<Chart | 'table'>(query.chart === 'pie' && !suitsPie(query.table) ? 'bar' : (query.chart ?? 'table'))
const views = computed(() => {
  const { pie, ...others } = t.value.query.views
  return suitsPie(query.table) ? { ...others, pie } : others
})

const save = (extension: string, write: (path: string) => Promise<unknown>) => saveAs(exportName(say(call.label), extension), write)

const saveTable = () => save('xlsx', (path) => backend.call('save_table', { call_id: call.id, path }))

async function saveChart() {
  if (!chart.value?.svg) return
  const base64 = await toPicture(chart.value.svg)
  await save('png', (path) => backend.call('save_picture', { path, base64 }))
}
</script>

<template>
  <div class="query card stack" data-test="query">
    <div v-if="figure !== null">
      <p class="hint">{{ query.table.columns[0] }}</p>
      <p class="figure" data-test="query-figure">
        {{ figure }} <span v-if="query.unit" class="unit">{{ query.unit }}</span>
      </p>
    </div>
    <template v-else>
      <ChoiceBar v-if="query.chart" v-model="view" name="query-view" size="small" :label="t.query.view" :choices="views" />
      <QueryChart v-if="view !== 'table'" ref="chart" :kind="view" :query="query" />
      <template v-else>
        <QueryTable class="table" :table="query.table" data-test="query-table" />
        <p v-if="notesOn(query).length > 0" class="hint" data-test="query-notes">{{ notesOn(query).join(' · ') }}</p>
      </template>
    </template>
    <ul v-if="query.working.length > 0" class="hint" :aria-label="t.query.working" data-test="working">
      <li v-for="(line, index) in query.working" :key="index">{{ say(line) }}</li>
    </ul>
    <div class="row wrap">
      <ElButton v-if="query.rows_used !== null" size="small" data-test="rows-used" @click="opened = 'used'">
        {{ t.query.used(query.rows_used) }}
      </ElButton>
      <ElButton v-if="query.rows_left_out > 0" size="small" data-test="rows-left-out" @click="opened = 'left_out'">
        {{ t.query.leftOut(query.rows_left_out) }}
      </ElButton>
      <span class="grow" />
      <ElButton v-if="chart" size="small" data-test="save-chart" @click="toasts.attempt(saveChart)">{{ t.query.saveChart }}</ElButton>
      <ElButton size="small" data-test="save-table" @click="toasts.attempt(saveTable)">{{ t.query.saveTable }}</ElButton>
    </div>
    <RowsDialog v-if="opened" :call-id="call.id" :rows="opened" @close="opened = undefined" />
  </div>
</template>

<style scoped>
.query {
  padding: 12px 14px;
}

.figure {
  max-height: 200px;
  overflow-y: auto;
  font-size: 28px;
  font-weight: 600;
  overflow-wrap: anywhere;
}

.unit {
  color: var(--muted);
  font-size: 15px;
  font-weight: 400;
}

.table {
  max-height: 340px;
}

ul {
  padding-left: 10px;
  border-left: 2px solid var(--line);
  list-style: none;
}
</style>
