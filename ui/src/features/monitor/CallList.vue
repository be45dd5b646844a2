<script setup lang="ts">
import { computed, defineAsyncComponent, ref, shallowRef } from 'vue'
import type { ToolCall } from '@/backend/protocol'
import { t } from '@/i18n'
import { isFreeEscape, onWindow } from '@/lib/events'
import { ElButton } from '@/widgets/button'
import CallFilters from './CallFilters.vue'
import { useCallLog, type Filter } from './callLog'
import CallRow from './CallRow.vue'

const RunToolDialog = defineAsyncComponent(() => import('@/features/calls/RunToolDialog.vue'))

const openId = ref<number | null>(null)
/** The dialog that runs a tool, and the call that it starts from. */
const trial = shallowRef<{ earlier?: ToolCall } | null>(null)
const filter = shallowRef<Filter>({ statuses: [], name: null, session_id: null, server: null, text: null })
const narrowed = computed(() => Object.values(filter.value).some((part) => part?.length))
const { calls, loading, hasMore, more } = useCallLog(filter)

onWindow('keydown', (event) => isFreeEscape(event) && (openId.value = null))
</script>

<template>
  <div class="sheet stack">
    <div class="row wrap">
      <CallFilters @change="filter = $event" />
      <ElButton class="run" data-test="run-tool" @click="trial = {}">{{ t.trial.open }}</ElButton>
    </div>
    <div v-if="calls.length > 0" class="table card">
      <div class="head hint" aria-hidden="true">
        <span>{{ t.monitor.status }}</span>
        <span>{{ t.monitor.tool }}</span>
        <span class="chat">{{ t.monitor.chat }}</span>
        <span class="end">{{ t.monitor.duration }}</span>
        <span class="end">{{ t.monitor.time }}</span>
      </div>
      <CallRow
        v-for="call in calls"
        :key="call.id"
        :call="call"
        :open="call.id === openId"
        @toggle="openId = openId === $event ? null : $event"
        @again="trial = { earlier: $event }"
      />
    </div>
    <p v-else-if="!loading" class="nothing hint" data-test="calls-empty">{{ narrowed ? t.monitor.noMatch : t.monitor.none }}</p>
    <ElButton v-if="hasMore" class="more" :disabled="loading" data-test="more-calls" @click="more">{{ t.monitor.more }}</ElButton>
    <RunToolDialog v-if="trial" :earlier="trial.earlier" @close="trial = null" />
  </div>
</template>

<style scoped>
.run {
  margin-left: auto;
}

.table {
  --columns: 108px minmax(0, 2fr) minmax(0, 1fr) 76px 64px;
  overflow: hidden;
}

.head {
  display: grid;
  grid-template-columns: var(--columns);
  gap: 10px;
  padding: 8px 14px;
  background: var(--sunken);
}

.end {
  text-align: end;
}

.more {
  justify-self: center;
}

@media (width < 920px) {
  .table {
    --columns: 108px minmax(0, 1fr) 76px 64px;
  }

  .table :deep(.chat) {
    display: none;
  }
}
</style>
