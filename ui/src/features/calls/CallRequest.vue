<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue'
import type { ToolCall } from '@/backend/protocol'
import { useDesk } from '@/desk'
import CallApproval from './CallApproval.vue'

const CallForm = defineAsyncComponent(() => import('./CallForm.vue'))

/** Shows what the call needs from the user, if anything: an approval, or a form. */
const { call } = defineProps<{ call: ToolCall; withArguments: boolean }>()
const { forms } = useDesk()
const form = computed(() => forms.of(call))
</script>

<template>
  <CallApproval v-if="call.status === 'awaiting_approval'" :call="call" :with-arguments="withArguments" />
  <CallForm v-else-if="form" :key="form.serial" :call="call" :form="form" />
</template>
