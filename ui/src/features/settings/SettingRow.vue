<script setup lang="ts">
import { t } from '@/i18n'

/** `fixedBy` names the environment variable that keeps the setting from being changed. */
defineProps<{ label: string; hint?: string; fixedBy?: string }>()
</script>

<template>
  <div class="row">
    <div class="text grow">
      <p>{{ label }}</p>
      <p v-if="hint" class="hint">{{ hint }}</p>
      <slot name="note" />
      <p v-if="fixedBy" class="hint fixed" data-test="fixed">{{ t.settings.fixed(fixedBy) }}</p>
    </div>
    <div class="controls row"><slot /></div>
  </div>
</template>

<style scoped>
.text {
  overflow-wrap: anywhere;
}

.fixed {
  color: var(--warning);
}

.controls {
  flex: none;
  margin-left: 8px;
}
</style>
