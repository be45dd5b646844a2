<script setup lang="ts">
import type { Sending } from '@/backend/protocol'
import PlaceTag from '@/features/models/PlaceTag.vue'
import { say, t } from '@/i18n'

defineProps<{ sent: Sending[] }>()
</script>

<template>
  <ul class="stack" :aria-label="t.sent.title">
    <li v-for="({ what, model, address, place, tokens }, index) in sent" :key="index" class="row hint" data-test="sent" :data-place="place">
      <PlaceTag :place="place" />
      <span class="grow">{{ t.sent.line(say(what), model, address, tokens) }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul.stack {
  gap: 4px;
}

li.row {
  align-items: baseline;
}
</style>
