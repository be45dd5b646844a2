<script setup lang="ts">
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElDialog } from '@/widgets/dialog'

const { url } = defineProps<{ url: string }>()
const emit = defineEmits<{ close: [] }>()
const { backend, toasts } = useDesk()

function open() {
  void toasts.attempt(() => backend.native({ action: 'open_link', url }))
  emit('close')
}
</script>

<template>
  <ElDialog model-value :title="t.chat.linkTitle" width="460" :show-close="false" align-center append-to-body @close="emit('close')">
    <div class="stack">
      <p>{{ t.chat.linkWarning }}</p>
      <p class="address" data-test="link-address">{{ url }}</p>
    </div>
    <template #footer>
      <ElButton data-test="link-cancel" @click="emit('close')">{{ t.common.cancel }}</ElButton>
      <ElButton type="primary" data-test="link-open" @click="open">{{ t.chat.linkOpen }}</ElButton>
    </template>
  </ElDialog>
</template>

<style scoped>
.address {
  max-height: 160px;
  padding: 8px 10px;
  overflow-y: auto;
  border-radius: 6px;
  background: var(--hover);
  font: 13px/1.5 var(--mono);
  overflow-wrap: anywhere;
}
</style>
