<script setup lang="ts">
import { computed, ref } from 'vue'
import type { SupportFile } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import LongText from '@/components/LongText.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'

/** What is saved is exactly what was shown, less the files that were unticked. */
const { files } = defineProps<{ files: SupportFile[] }>()
const emit = defineEmits<{ close: [] }>()
const { backend, saveAs } = useDesk()
const { busy, fault, attempt } = useAttempt()
const ticked = ref(files.map(({ name }) => name))
const shown = ref(files[0])
const kept = computed(() => files.filter(({ name }) => ticked.value.includes(name)))

const save = () =>
  attempt(async () => {
    if (await saveAs('deskhand-support.zip', (path) => backend.call('save_support', { files: kept.value, path }))) emit('close')
  })
</script>

<template>
  <FormDialog
    name="support-form"
    wide
    :title="t.support.title"
    :action="t.support.save(kept.length)"
    :disabled="busy || kept.length === 0"
    :fault="fault"
    @submit="save"
    @close="emit('close')"
  >
    <p class="hint">{{ t.support.intro }}</p>
    <div class="files">
      <div>
        <div v-for="file in files" :key="file.name" class="file row" :class="{ shown: file.name === shown?.name }" data-test="support-file" :data-name="file.name">
          <input v-model="ticked" type="checkbox" :value="file.name" :aria-label="t.support.include(file.name)">
          <button type="button" class="grow clip" :aria-pressed="file.name === shown?.name" :title="file.name" @click="shown = file">{{ file.name }}</button>
        </div>
      </div>
      <LongText v-if="shown" :key="shown.name" :text="shown.text" data-test="support-text" />
    </div>
  </FormDialog>
</template>

<style scoped>
.files {
  display: grid;
  grid-template-columns: 210px minmax(0, 1fr);
  gap: 12px;
}

.files :deep(pre) {
  height: min(400px, 50vh);
  max-height: none;
}

.file {
  padding-inline: 6px;
  border-radius: 6px;
}

.file button {
  padding-block: 6px;
}

.shown {
  background: var(--accent-soft);
}

input {
  accent-color: var(--accent);
}
</style>
