<script setup lang="ts">
import { Close } from '@element-plus/icons-vue'
import { computed } from 'vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { focusComposer } from '@/lib/focus'
import { fileName } from '@/lib/paths'
import FileChip from './FileChip.vue'

/** `keeping` is set while a pasted file is on its way. */
const { sessionId } = defineProps<{ sessionId: string | null; keeping: boolean }>()
const { attachments } = useDesk()
const paths = computed(() => attachments.of(sessionId))

function remove(path: string) {
  attachments.remove(sessionId, path)
  focusComposer()
}
</script>

<template>
  <div v-if="paths.length > 0 || keeping" class="files row wrap" role="group" :aria-label="t.files.attached">
    <FileChip v-for="path in paths" :key="path" :session-id="sessionId" :path="path" data-test="attachment">
      <IconButton class="remove" :icon="Close" :label="t.files.remove(fileName(path))" data-test="attachment-remove" @click="remove(path)" />
    </FileChip>
    <span v-if="keeping" class="hint" role="status">{{ t.files.keeping }}</span>
  </div>
</template>

<style scoped>
.files {
  gap: 6px;
  max-height: 84px;
  margin-bottom: 4px;
  overflow-y: auto;
  cursor: default;
}

.files .remove {
  width: 22px;
  height: 22px;
  margin-right: -7px;
}
</style>
