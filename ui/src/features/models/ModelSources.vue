<script setup lang="ts">
import { computed } from 'vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import ModelDownload from './ModelDownload.vue'
import ModelImport from './ModelImport.vue'

/** The slot stands in for the usual form of that way. */
defineProps<{ way: 'download' | 'import' }>()
const { models, status } = useDesk()

/** Why no model can be added, if none can. */
const obstacle = computed(() => {
  if (status.current.value?.model_server.kind === 'open_ai') return t.value.models.serverManaged
  return models.fault.value?.code === 'ollama_missing' ? t.value.models.needsOllama : null
})
</script>

<template>
  <p v-if="obstacle" class="hint" data-test="cannot-add-model">{{ obstacle }}</p>
  <slot v-else>
    <ModelDownload v-if="way === 'download'" />
    <ModelImport v-else />
  </slot>
</template>
