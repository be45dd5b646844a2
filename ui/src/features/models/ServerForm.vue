<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElInput } from '@/widgets/input'
import JobState from './JobState.vue'

const { backend, jobs, status, toasts } = useDesk()
const saved = computed(() => status.current.value?.settings.server ?? null)
const variable = computed(() => status.fixedBy('server'))
const locked = computed(() => variable.value !== undefined || jobs.running.has('connect'))
const address = ref(saved.value ?? '')
const key = ref('')
const keyIsSaved = computed(() => status.current.value?.settings.has_key && address.value.trim() === saved.value)

watch(saved, (server) => (address.value = server ?? ''))

/** A null key keeps the saved one, and an empty one removes it. */
async function connect(to: string | null, withKey: string | null) {
  const subject = to ?? t.value.models.thisPc
  if (!(await jobs.run('connect', subject, (job) => backend.call('connect', { job, address: to, key: withKey })))) return
  key.value = ''
  toasts.show(t.value.models.connected)
}
</script>

<template>
  <form class="stack" @submit.prevent="connect(address.trim(), key.trim() || null)">
    <p v-if="variable" class="hint" data-test="fixed">{{ t.settings.fixed(variable) }}</p>
    <p v-else class="hint">{{ t.models.connectHint }}</p>
    <div class="fields">
      <label>
        {{ t.models.address }}
        <ElInput v-model="address" placeholder="http://192.168.1.20:11434" spellcheck="false" :disabled="locked" data-test="server-address" />
      </label>
      <label>
        {{ t.models.key }}
        <ElInput v-model="key" type="password" :placeholder="keyIsSaved ? t.models.keyKept : ''" :disabled="locked" data-test="server-key" />
      </label>
    </div>
    <JobState kind="connect" />
    <div class="row wrap">
      <ElButton type="primary" native-type="submit" :disabled="locked || !address.trim()" data-test="connect">{{ t.models.connect }}</ElButton>
      <ElButton v-if="saved" :disabled="locked" data-test="use-this-pc" @click="connect(null, null)">{{ t.models.useThisPc }}</ElButton>
      <ElButton v-if="keyIsSaved" :disabled="locked" data-test="remove-key" @click="connect(saved, '')">{{ t.models.removeKey }}</ElButton>
    </div>
  </form>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 10px;
}

label {
  display: grid;
  gap: 4px;
  font-size: 13px;
}
</style>
