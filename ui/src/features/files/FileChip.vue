<script setup lang="ts">
import { Document } from '@element-plus/icons-vue'
import { fileName } from '@/lib/paths'

const { tag = 'span' } = defineProps<{ path: string; tag?: 'span' | 'button' }>()
</script>

<template>
  <component :is="tag" class="chip row" :title="path">
    <Document class="icon" aria-hidden="true" />
    <span class="clip">{{ fileName(path) }}</span>
    <slot />
  </component>
</template>

<style scoped>
.chip {
  gap: 6px;
  max-width: 260px;
  height: 30px;
  padding-inline: 8px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--sunken);
  font-size: 13px;
}

button.chip:hover {
  border-color: var(--accent);
}

.icon {
  color: var(--accent);
}
</style>
