<script setup lang="ts">
import { computed } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { formatBytes } from '@/i18n/format'
import { ElButton } from '@/widgets/button'
import type { JobKind } from './jobs'

const { kind } = defineProps<{ kind: JobKind }>()
const { backend, jobs, toasts } = useDesk()
const job = computed(() => jobs.running.get(kind))
const fault = computed(() => jobs.faults.get(kind))
const percent = computed(() => (job.value?.total ? Math.min(100, Math.floor((100 * job.value.done) / job.value.total)) : null))
const amount = (value: number) => (job.value?.stage === 'testing' ? String(value) : formatBytes(value))

const cancel = (id: string) => toasts.attempt(() => backend.call('cancel_job', { job: id }))
</script>

<template>
  <div v-if="job" class="job row" data-test="job" :data-kind="kind" :data-stage="job.stage">
    <div class="grow stack">
      <p class="clip" :title="job.subject">{{ job.subject }}</p>
      <div v-if="percent !== null" class="track" role="progressbar" :aria-label="job.subject" :aria-valuenow="percent">
        <div :style="{ width: `${percent}%` }" />
      </div>
      <p class="hint" data-test="job-progress">
        {{ t.models.stages[job.stage] }}…
        <template v-if="percent !== null">{{ percent }}% · {{ t.models.progress(amount(job.done), amount(job.total)) }}</template>
      </p>
    </div>
    <ElButton data-test="job-cancel" @click="cancel(job.id)">{{ t.common.cancel }}</ElButton>
  </div>
  <FaultNote v-else-if="fault" :fault="fault" data-test="job-fault" />
</template>

<style scoped>
.job {
  gap: 16px;
  padding: 12px 14px;
  border-radius: 10px;
  background: var(--accent-soft);
}

.stack {
  gap: 4px;
}

.track {
  overflow: hidden;
  border-radius: 3px;
  background: var(--hover);
}

.track div {
  height: 6px;
  background: var(--accent);
}
</style>
