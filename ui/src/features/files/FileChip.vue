<script setup lang="ts">
import { Document } from '@element-plus/icons-vue'
import { fileName } from '@/lib/paths'
import { useThumbnail } from './pictures'

const { sessionId, path, tag = 'span' } = defineProps<{ sessionId: string | null; path: string; tag?: 'span' | 'button' }>()
const thumbnail = useThumbnail(() => sessionId, () => path)
</script>

<template>
  <component :is="tag" class="chip row" :title="path">
    <img v-if="thumbnail" :src="thumbnail" alt="" data-test="thumbnail" @error="thumbnail = null" />
    <Document v-else class="icon" aria-hidden="true" />
    <span class="clip">{{ fileName(path) }}</span>
    <slot />
  </component>
</template>

<style scoped>
.chip {
  gap: 6px;
  max-width: 260px;
  min-height: 30px;
  padding-inline: 8px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--sunken);
  font-size: 13px;
}

button.chip:hover {
  border-color: var(--accent);
}

img {
  flex: none;
  width: 72px;
  height: 54px;
  margin: 4px 2px 4px -4px;
  border-radius: 5px;
  object-fit: cover;
}

.icon {
  color: var(--accent);
}
</style>
