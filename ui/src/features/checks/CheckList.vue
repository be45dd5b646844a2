<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Check } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import CallCard from '@/features/calls/CallCard.vue'
import LiveSwitch from '@/features/inspect/LiveSwitch.vue'
import JobState from '@/features/models/JobState.vue'
import ModelSelect from '@/features/models/ModelSelect.vue'
import { t } from '@/i18n'
import { useLive } from '@/lib/live'
import { ElButton } from '@/widgets/button'
import CheckRow from './CheckRow.vue'

const { backend, chats, forms, jobs, onEvent } = useDesk()
const { reply: checks, fault, refresh } = useLive(() => backend.call('list_checks', {}))
const model = ref('')
const live = ref(false)
const busy = computed(() => jobs.running.has('checks'))
const passed = computed(() => checks.value?.filter(({ last }) => last?.problems.length === 0).length ?? 0)

onEvent((event) => event.type === 'checks_changed' && refresh())

/** Runs one check, or all. */
async function run(check?: Check) {
  const params = { turn_ids: check ? [check.turn_id] : null, model: model.value || null, live: live.value }
  await jobs.run('checks', check?.name ?? t.value.checks.all, (job) => backend.call('run_checks', { job, ...params }))
  refresh()
}
</script>

<template>
  <div class="sheet stack" data-test="checks">
    <p class="hint">{{ t.checks.intro }}</p>
    <FaultNote v-if="fault" :fault="fault" data-test="checks-fault" />
    <div v-if="checks?.length" class="row wrap">
      <ElButton type="primary" :disabled="busy" data-test="run-checks" @click="run()">{{ t.checks.runAll }}</ElButton>
      <div class="model"><ModelSelect v-model="model" /></div>
      <LiveSwitch v-model="live" />
    </div>
    <JobState kind="checks" />
    <CallCard v-for="call in chats.hiddenCalls().filter(forms.needsUser)" :key="call.id" :call="call" />
    <template v-if="checks?.length">
      <h2 class="heading" role="status" data-test="checks-tally">{{ t.checks.tally(passed, checks.length) }}</h2>
      <div class="card rows">
        <CheckRow v-for="check in checks" :key="check.turn_id" :check="check" :busy="busy" @run="run(check)" />
      </div>
    </template>
    <p v-else-if="checks" class="nothing hint" data-test="checks-empty">{{ t.checks.none }}</p>
  </div>
</template>

<style scoped>
.model {
  width: 200px;
  margin-right: 6px;
}
</style>
