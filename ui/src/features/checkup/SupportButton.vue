<script setup lang="ts">
import { defineAsyncComponent, ref, shallowRef } from 'vue'
import type { SupportFile } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'

const SupportDialog = defineAsyncComponent(() => import('./SupportDialog.vue'))

/** With a turn, its trace is among the files. */
const { turnId } = defineProps<{ turnId: number | null }>()
const { backend, toasts } = useDesk()
const files = shallowRef<SupportFile[] | null>(null)
const gathering = ref(false)

async function preview() {
  gathering.value = true
  await toasts.attempt(async () => (files.value = await backend.call('preview_support', { turn_id: turnId })))
  gathering.value = false
}
</script>

<template>
  <ElButton :disabled="gathering" data-test="support" @click="preview">{{ t.support.open }}</ElButton>
  <SupportDialog v-if="files" :files="files" @close="files = null" />
</template>
