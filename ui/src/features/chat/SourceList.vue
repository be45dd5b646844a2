<script setup lang="ts">
import { computed } from 'vue'
import type { Source } from '@/backend/protocol'
import { say, t } from '@/i18n'

const { sources } = defineProps<{ sources: Source[] }>()

const lines = computed(() => new Set(sources.map(({ file, detail }) => [file, say(detail)].filter(Boolean).join(' · '))))
</script>

<template>
  <div class="sources hint" data-test="sources">
    <span class="label">{{ t.chat.sources }}</span>
    <ul>
      <li v-for="line in lines" :key="line" data-test="source">{{ line }}</li>
    </ul>
  </div>
</template>

<style scoped>
.sources {
  display: flex;
  align-items: baseline;
  gap: 8px;
  font-size: 12px;
}

.label {
  flex: none;
}

ul {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
  max-height: 140px;
  overflow-y: auto;
  list-style: none;
}

li {
  padding: 2px 8px;
  border-radius: 6px;
  background: var(--hover);
}
</style>
