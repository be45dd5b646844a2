<script setup lang="ts">
import { computed, ref } from 'vue'
import type { RowSet } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import PageTurner from '@/components/PageTurner.vue'
import ReadingDialog from '@/components/ReadingDialog.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useFetched } from '@/lib/fetched'
import { formatNumber } from './cells'
import QueryTable from './QueryTable.vue'

const { callId, rows } = defineProps<{ callId: number; rows: RowSet }>()
const emit = defineEmits<{ close: [] }>()
const { backend } = useDesk()
const page = ref(0)
/** Where each page known so far starts. The engine decides how long a page is. */
const offsets = ref([0])

const { reply: shown, fault } = useFetched(page, async (index) => {
  const offset = offsets.value[index] ?? 0
  const table = await backend.call('get_rows', { call_id: callId, rows, offset })
  const end = offset + table.rows.length
  if (end > offset && end < table.total) offsets.value[index + 1] = end
  return { table, offset, end }
})

const range = computed(() => {
  if (!shown.value || shown.value.end === shown.value.offset) return null
  const { table, offset, end } = shown.value
  return t.value.query.range(formatNumber(offset + 1), formatNumber(end), formatNumber(table.total))
})
</script>

<template>
  <ReadingDialog name="rows-dialog" :title="t.query.rowSets[rows]" @close="emit('close')">
    <FaultNote v-if="fault" :fault="fault" />
    <QueryTable v-else-if="shown" :key="shown.offset" :table="shown.table" numbered />
    <p v-else class="hint">{{ t.common.loading }}</p>
    <template #pages>
      <PageTurner v-if="range" v-model="page" name="rows" :pages="offsets.length">{{ range }}</PageTurner>
    </template>
  </ReadingDialog>
</template>
