<script setup lang="ts">
import { Close } from '@element-plus/icons-vue'
import { ref, watchEffect } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import type { Toast } from './toasts'

const READING_MS = 4000
const UNDO_MS = 15_000

const { toast } = defineProps<{ toast: Toast }>()
const { toasts } = useDesk()
const held = ref(false)
const dismiss = () => toasts.dismiss(toast.id)

// A fault stays until it is closed. The rest wait while the pointer or the focus is on them.
watchEffect((onCleanup) => {
  if (held.value || typeof toast.content !== 'string') return
  const timer = setTimeout(dismiss, toast.undo ? UNDO_MS : READING_MS)
  onCleanup(() => clearTimeout(timer))
})

async function undo() {
  if (toast.undo && (await toasts.attempt(toast.undo))) dismiss()
}
</script>

<template>
  <div
    class="toast card row"
    :class="{ failed: typeof toast.content !== 'string' }"
    data-test="toast"
    @mouseenter="held = true"
    @mouseleave="held = false"
    @focusin="held = true"
    @focusout="held = false"
  >
    <p v-if="typeof toast.content === 'string'" class="grow">{{ toast.content }}</p>
    <FaultNote v-else class="grow" :fault="toast.content" />
    <button v-if="toast.undo" type="button" class="link" data-test="undo" @click="undo">{{ t.sessions.undo }}</button>
    <IconButton :icon="Close" :label="t.common.close" data-test="toast-close" @click="dismiss" />
  </div>
</template>

<style scoped>
.toast {
  max-width: 100%;
  padding: 6px 6px 6px 16px;
  box-shadow: var(--shadow);
  overflow-wrap: anywhere;
  pointer-events: auto;
}

.failed {
  align-items: start;
  padding-left: 0;
  background: var(--bad-soft);
}

.link {
  flex: none;
  padding: 4px 8px;
  font-size: 14px;
  font-weight: 600;
}
</style>
