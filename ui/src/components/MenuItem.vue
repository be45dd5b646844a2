<script setup lang="ts">
import type { Component } from 'vue'

defineProps<{ icon?: Component; danger?: boolean }>()
</script>

<template>
  <button type="button" role="menuitem" class="item row" :class="{ danger }">
    <component :is="icon ?? 'span'" class="icon" aria-hidden="true" />
    <slot />
  </button>
</template>

<style scoped>
.item {
  width: 100%;
  padding: 7px 10px;
  border-radius: 6px;
}

.item:enabled:hover,
.item:focus-visible {
  background: var(--hover);
}

.item:disabled {
  color: var(--muted);
}

.danger {
  color: var(--bad);
}
</style>
