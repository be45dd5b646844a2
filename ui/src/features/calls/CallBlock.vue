<script setup lang="ts">
import { defineAsyncComponent, ref } from 'vue'
import type { ToolCall } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import CallCard from './CallCard.vue'
import CallPictures from './CallPictures.vue'
import SavedFile from './SavedFile.vue'

const QueryCard = defineAsyncComponent(() => import('@/features/query/QueryCard.vue'))

/** A call's card, and under it what the call made. A routine presents its figures itself, so its tables fold away. */
const { sought, unfolded } = defineProps<{ call: ToolCall; sought?: boolean; unfolded?: boolean; inRoutine?: boolean }>()
const open = ref(sought || unfolded)
</script>

<template>
  <CallCard v-model:open="open" :call="call" :sought="sought" />
  <!-- Only the user can put this right, so it is not left folded away. -->
  <FaultNote v-if="!open && call.error?.code === 'no_vision_model'" :fault="call.error" data-test="call-error" />
  <CallPictures v-if="call.pictures > 0" :call-id="call.id" />
  <QueryCard v-if="call.query && (open || !inRoutine)" :call="call" :query="call.query" />
  <SavedFile v-if="call.saved" :call="call" :saved="call.saved" />
</template>
