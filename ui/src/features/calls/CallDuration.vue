<script setup lang="ts">
import type { ToolCall } from '@/backend/protocol'
import ElapsedTime from '@/components/ElapsedTime.vue'
import { formatDuration } from '@/i18n/format'

defineProps<{ call: ToolCall }>()
</script>

<template>
  <span data-test="call-duration">
    <template v-if="call.started_at !== null">
      <ElapsedTime v-if="call.status === 'running'" :since="call.started_at" />
      <template v-else-if="call.finished_at !== null">{{ formatDuration(call.finished_at - call.started_at) }}</template>
    </template>
  </span>
</template>
