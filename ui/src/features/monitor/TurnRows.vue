<script setup lang="ts">
import { RouterLink } from 'vue-router'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import TurnState from '@/features/inspect/TurnState.vue'
import { say, t } from '@/i18n'
import { formatDuration, formatMoment, formatWhen } from '@/i18n/format'
import { turnPage } from '@/lib/pages'
import { ElButton } from '@/widgets/button'
import { useTurnLog } from './turnLog'

/** The filter is read once; another needs another key. */
const { onlyFailed } = defineProps<{ onlyFailed: boolean }>()
const { titleOf } = useDesk().sessions
const { turns, loaded, fault, hasMore, loading, more } = useTurnLog(onlyFailed)
</script>

<template>
  <FaultNote v-if="fault" :fault="fault" data-test="turns-fault" />
  <div v-if="turns.length > 0" class="table card">
    <div class="head line hint" aria-hidden="true">
      <span>{{ t.monitor.status }}</span>
      <span>{{ t.inspect.request }}</span>
      <span>{{ t.monitor.chat }}</span>
      <span class="end">{{ t.monitor.duration }}</span>
      <span class="end">{{ t.monitor.time }}</span>
    </div>
    <RouterLink
      v-for="[turn, request] in turns"
      :key="turn.id"
      :to="turnPage(turn.id)"
      class="line"
      data-test="turn-row"
      :data-turn="turn.id"
      :data-status="turn.status"
      :data-cause="turn.diagnosis?.cause"
    >
      <span><TurnState :turn="turn" /></span>
      <span class="what">
        <span class="clip">{{ request }}</span>
        <span v-if="turn.diagnosis" class="clip caution">{{ t.inspect.layers[turn.diagnosis.layer] }} · {{ say(turn.diagnosis.sentence) }}</span>
      </span>
      <span class="clip hint">{{ titleOf(turn.session_id) }}</span>
      <span class="end hint">{{ turn.finished_at === null ? '' : formatDuration(turn.finished_at - turn.started_at) }}</span>
      <span class="end hint" :title="formatMoment(turn.started_at)">{{ formatWhen(turn.started_at) }}</span>
    </RouterLink>
  </div>
  <p v-else-if="loaded" class="nothing hint" data-test="turns-empty">{{ onlyFailed ? t.turns.noneFailed : t.turns.none }}</p>
  <ElButton v-if="hasMore" class="more" :disabled="loading" data-test="more-turns" @click="more">{{ t.turns.more }}</ElButton>
</template>

<style scoped>
.table {
  overflow: hidden;
}

.line {
  display: grid;
  grid-template-columns: 108px minmax(0, 3fr) minmax(0, 1fr) 76px 64px;
  align-items: center;
  gap: 10px;
  padding: 8px 14px;
}

a.line {
  border-top: 1px solid var(--line);
}

.head,
a.line:hover {
  background: var(--sunken);
}

.what {
  display: grid;
}

.end {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}

.more {
  justify-self: center;
}
</style>
