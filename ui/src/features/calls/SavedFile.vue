<script setup lang="ts">
import { DocumentChecked, RefreshLeft } from '@element-plus/icons-vue'
import { computed, ref, shallowRef } from 'vue'
import { toFault } from '@/backend'
import type { Fault, Saved, ToolCall } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'

const { call, saved } = defineProps<{ call: ToolCall; saved: Saved }>()
const { backend, openFile } = useDesk()
const undoing = ref(false)
const fault = shallowRef<Fault | null>(null)

const state = computed(() => {
  if (saved.undone) return saved.created ? 'removed' : 'restored'
  return saved.created ? 'created' : 'changed'
})

async function undo() {
  undoing.value = true
  fault.value = null
  try {
    await backend.call('undo', { call_id: call.id })
    focusComposer()
  } catch (thrown) {
    fault.value = toFault(thrown)
    undoing.value = false
  }
}
</script>

<template>
  <div class="saved card stack" :class="state" data-test="saved" :data-undone="saved.undone">
    <div class="row">
      <component :is="saved.undone ? RefreshLeft : DocumentChecked" class="icon" aria-hidden="true" />
      <div class="grow">
        <p class="name clip" :title="saved.path">{{ saved.file }}</p>
        <p class="hint" role="status">{{ t.saved[state] }}</p>
      </div>
      <ElButton v-if="state !== 'removed'" data-test="saved-open" @click="openFile(call.session_id, saved.path)">{{ t.saved.open }}</ElButton>
      <ElButton v-if="!saved.undone" :disabled="undoing" data-test="saved-undo" @click="undo">{{ t.saved.undo }}</ElButton>
    </div>
    <FaultNote v-if="fault && !saved.undone" :fault="fault" data-test="undo-fault" />
  </div>
</template>

<style scoped>
.saved {
  padding: 8px 12px;
}

.icon {
  width: 22px;
  height: 22px;
  margin-right: 2px;
  color: var(--accent);
}

.name {
  font-weight: 600;
}

.removed .icon,
.restored .icon {
  color: var(--muted);
}

.removed .name {
  color: var(--muted);
  text-decoration: line-through;
}
</style>
