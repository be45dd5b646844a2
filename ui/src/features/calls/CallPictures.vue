<script setup lang="ts">
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useFetched } from '@/lib/fetched'

const { callId } = defineProps<{ callId: number }>()
const { backend } = useDesk()
const { reply: pictures, fault } = useFetched(
  () => callId,
  async (id) => (await backend.call('get_pictures', { call_id: id })).filter((address) => address.startsWith('data:image/')),
)
</script>

<template>
  <FaultNote v-if="fault" :fault="fault" />
  <div v-else-if="pictures?.length" class="row wrap">
    <img v-for="(address, index) in pictures" :key="index" class="card" :src="address" :alt="t.call.picture(index + 1)" data-test="picture" />
  </div>
</template>

<style scoped>
img {
  max-width: 100%;
  max-height: 320px;
  object-fit: contain;
}
</style>
