<script setup lang="ts">
import { Top } from '@element-plus/icons-vue'
import { t } from '@/i18n'

defineProps<{ running: boolean; canSend: boolean }>()
const emit = defineEmits<{ send: []; stop: [] }>()
</script>

<template>
  <button v-if="running" type="button" class="action" :aria-label="t.chat.stop" :title="t.chat.stop" data-test="stop" @click="emit('stop')">
    <span class="square" />
  </button>
  <button v-else type="button" class="action" :aria-label="t.chat.send" :title="t.chat.send" :disabled="!canSend" data-test="send" @click="emit('send')">
    <Top class="icon" aria-hidden="true" />
  </button>
</template>

<style scoped>
.action {
  display: grid;
  place-items: center;
  width: 32px;
  height: 32px;
  border-radius: 50%;
  outline-offset: 2px;
  background: var(--accent);
  color: var(--on-accent);
}

.action:hover {
  background: var(--accent-hover);
}

.action:disabled {
  background: var(--hover);
  color: var(--muted);
}

.square {
  width: 11px;
  height: 11px;
  border-radius: 2px;
  background: currentcolor;
}
</style>
