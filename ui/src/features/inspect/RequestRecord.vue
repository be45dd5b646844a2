<script setup lang="ts">
import type { RequestSummary } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { useFetched } from '@/lib/fetched'
import ModelInput from './ModelInput.vue'
import ModelOutput from './ModelOutput.vue'

const { request } = defineProps<{ request: RequestSummary }>()
const { backend } = useDesk()
// Repairs are recorded after the reply has ended.
const { reply: seen, fault } = useFetched(
  () => `${request.status} ${request.repairs}`,
  () => backend.call('inspect_request', { request_id: request.id }),
)
</script>

<template>
  <FaultNote v-if="fault" :fault="fault" data-test="seen-fault" />
  <div v-else-if="seen" class="pair" data-test="seen" :data-request="request.id">
    <ModelInput :seen="seen" />
    <ModelOutput :seen="seen" :request="request" />
  </div>
</template>
