<script setup lang="ts">
import type { Offer } from '@/backend/protocol'
import { say, t } from '@/i18n'

defineProps<{ offers: Offer[]; disabled: boolean }>()
const emit = defineEmits<{ choose: [request: string] }>()
</script>

<template>
  <div class="row wrap" role="group" :aria-label="t.chat.offers">
    <button v-for="(offer, index) in offers" :key="index" type="button" class="card" :disabled="disabled" data-test="offer" @click="emit('choose', offer.request)">
      {{ say(offer.label) }}
    </button>
  </div>
</template>

<style scoped>
button {
  padding: 6px 14px;
  border-color: var(--line-strong);
  color: var(--accent);
  overflow-wrap: anywhere;
}

button:enabled:hover {
  border-color: var(--accent);
  background: var(--accent-soft);
}
</style>
