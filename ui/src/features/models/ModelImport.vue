<script setup lang="ts">
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import JobState from './JobState.vue'

const { backend, jobs, toasts } = useDesk()

async function choose() {
  const path = await backend.native({ action: 'pick_file', extensions: ['gguf'] })
  if (!path) return
  const name = path.split(/[\\/]/).at(-1) ?? path
  const done = await jobs.run('import', name, (job) => backend.call('import_model', { job, path }))
  if (done) toasts.show(t.value.models.ready(name))
}
</script>

<template>
  <div class="stack">
    <p class="hint">{{ t.models.importHint }}</p>
    <JobState kind="import" />
    <div v-if="!jobs.running.has('import')">
      <ElButton type="primary" data-test="import" @click="toasts.attempt(choose)">{{ t.models.chooseFile }}</ElButton>
    </div>
  </div>
</template>
