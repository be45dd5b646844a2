<script setup lang="ts">
import type { Tone } from '@/lib/calls'

defineProps<{ tone: Tone }>()
</script>

<template>
  <span class="tag" :class="tone"><slot /></span>
</template>

<style scoped>
.tag {
  flex: none;
  padding: 1px 8px;
  border-radius: 10px;
  background: color-mix(in srgb, currentcolor 11%, transparent);
  color: var(--muted);
  font-size: 12px;
  white-space: nowrap;
}

.busy {
  color: var(--accent);
}

.good {
  color: var(--good);
}

.warning {
  color: var(--warning);
}

.bad {
  color: var(--bad);
}
</style>
