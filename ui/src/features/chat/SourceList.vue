<script setup lang="ts">
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import type { Source } from '@/backend/protocol'
import { say, t } from '@/i18n'

const PassageDialog = defineAsyncComponent(() => import('@/features/files/PassageDialog.vue'))

const { sources } = defineProps<{ sources: Source[]; sessionId: string }>()
const opened = shallowRef<Source | null>(null)

/** Each place once. Files of one name in two folders are two places. */
const places = computed(() => {
  const found = new Map<string, { line: string; source: Source }>()
  for (const source of sources) {
    const line = [source.file, say(source.detail)].filter(Boolean).join(' · ')
    const key = `${source.path}\n${line}`
    if (!found.get(key)?.source.quote) found.set(key, { line, source })
  }
  return found
})
</script>

<template>
  <div class="sources hint" data-test="sources">
    <span class="label">{{ t.chat.sources }}</span>
    <ul>
      <li v-for="[key, { line, source }] in places" :key="key">
        <button v-if="source.path" type="button" :title="source.path" data-test="source" @click="opened = source">{{ line }}</button>
        <span v-else data-test="source">{{ line }}</span>
      </li>
    </ul>
    <PassageDialog v-if="opened?.path" :session-id="sessionId" :path="opened.path" :part="opened.part" :quote="opened.quote" @close="opened = null" />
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

li > * {
  display: block;
  padding: 2px 8px;
  border-radius: 6px;
  background: var(--hover);
}

button {
  color: var(--accent);
}

button:hover {
  background: var(--accent-soft);
}
</style>
