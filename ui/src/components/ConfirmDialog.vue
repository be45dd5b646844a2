<script setup lang="ts">
import { useAttempt } from '@/lib/attempt'
import FormDialog from './FormDialog.vue'

/** It closes once `run` has worked, and otherwise says why it did not. */
const { run } = defineProps<{ title: string; text: string; action: string; dismiss?: string; run: () => unknown }>()
const emit = defineEmits<{ close: [] }>()
const { busy, fault, attempt } = useAttempt()

async function confirm() {
  if (await attempt(async () => run())) emit('close')
}
</script>

<template>
  <FormDialog name="confirm" :title="title" :action="action" :dismiss="dismiss" :disabled="busy" :fault="fault" @submit="confirm" @close="emit('close')">
    <p>{{ text }}</p>
  </FormDialog>
</template>
