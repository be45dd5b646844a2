<script setup lang="ts">
import { Document } from '@element-plus/icons-vue'
import { watch } from 'vue'
import { t } from '@/i18n'
import { fileName, folderOf } from '@/lib/paths'
import { MENTION_LIST_ID, mentionId } from './mentions'

const { paths, active } = defineProps<{ paths: string[]; active: number }>()
const emit = defineEmits<{ choose: [path: string] }>()

const reveal = () => document.getElementById(mentionId(active))?.scrollIntoView({ block: 'nearest' })
watch([() => paths, () => active], reveal, { flush: 'post' })
</script>

<template>
  <!-- A press of the mouse must leave the focus, and so the caret, in the field. -->
  <ul v-if="paths.length > 0" :id="MENTION_LIST_ID" class="card" role="listbox" :aria-label="t.files.matches" @mousedown.prevent>
    <li
      v-for="(path, index) in paths"
      :id="mentionId(index)"
      :key="path"
      class="row"
      role="option"
      :aria-selected="index === active"
      :title="path"
      data-test="mention"
      @click="emit('choose', path)"
    >
      <Document class="icon" aria-hidden="true" />
      <span class="clip">{{ fileName(path) }}</span>
      <span class="hint grow clip">{{ folderOf(path) }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  position: absolute;
  z-index: 10;
  inset: auto 0 calc(100% + 6px);
  max-height: min(270px, 35vh);
  padding: 4px;
  overflow-y: auto;
  box-shadow: var(--shadow);
  cursor: pointer;
}

li {
  padding: 6px 10px;
  border-radius: 6px;
}

li:hover {
  background: var(--hover);
}

li[aria-selected='true'] {
  background: var(--accent-soft);
}

.icon {
  color: var(--muted);
}
</style>
