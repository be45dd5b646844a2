<script setup lang="ts">
import { computed, watch } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import JobState from '@/features/models/JobState.vue'
import ModelServer from '@/features/monitor/ModelServer.vue'
import { say, t } from '@/i18n'
import { useLive } from '@/lib/live'
import { ElButton } from '@/widgets/button'
import FindingList from './FindingList.vue'
import SupportButton from './SupportButton.vue'
import VerdictTag from './VerdictTag.vue'

const { backend, jobs, models, status } = useDesk()
const { current } = status
const { reply: checkup, fault, refresh } = useLive(() => backend.call('get_checkup', {}))
const testing = computed(() => jobs.running.has('test'))

const test = () => jobs.run('test', models.list.value?.current ?? t.value.checkup.test, (job) => backend.call('test_model', { job }))

// A test outlives the page that started it.
watch(testing, (now) => now || refresh())
// The status also changes with every file that is indexed, which is no reason to look again.
watch(() => [current.value?.model_server, ...(current.value?.mcp_servers ?? [])].map((server) => server?.service.state).join(), refresh)
</script>

<template>
  <div class="column" data-test="checkup">
    <div class="top card padded stack">
      <FaultNote v-if="fault" :fault="fault" data-test="checkup-fault" />
      <p v-else-if="checkup" class="summary row" role="status" data-test="checkup-summary" :data-verdict="checkup.verdict">
        <VerdictTag :verdict="checkup.verdict" />
        <span class="grow">{{ say(checkup.summary) }}</span>
      </p>
      <p v-else class="hint">{{ t.common.loading }}</p>
      <div class="row wrap">
        <ElButton type="primary" :disabled="testing" data-test="test-model" @click="test">{{ t.checkup.test }}</ElButton>
        <ElButton data-test="checkup-refresh" @click="refresh">{{ t.checkup.refresh }}</ElButton>
        <SupportButton :turn-id="null" />
      </div>
      <p class="hint">{{ t.checkup.testHint }}</p>
      <JobState kind="test" />
    </div>
    <ModelServer v-if="current" :server="current.model_server" />
    <FindingList v-for="section in checkup?.sections" :key="section.id" :section="section" />
  </div>
</template>

<style scoped>
.top {
  margin-top: 16px;
}

.summary {
  font-size: 15px;
  font-weight: 600;
}
</style>
