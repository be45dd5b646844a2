<script setup lang="ts">
import { CopyDocument, EditPen } from '@element-plus/icons-vue'
import { ref } from 'vue'
import type { Message } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import SentFiles from '@/features/files/SentFiles.vue'
import { t } from '@/i18n'
import MessageEditor from './MessageEditor.vue'

const { message } = defineProps<{ message: Message }>()
const { drafts, toasts } = useDesk()
const draft = `edit.${message.session_id}.${message.id}`
const editing = ref(drafts.get(draft) !== '')

function edit() {
  drafts.set(draft, message.content)
  editing.value = true
}
</script>

<template>
  <SentFiles v-if="!editing && message.attachments.length > 0" class="sent" :message="message" />
  <MessageEditor v-if="editing" :message="message" :draft="draft" @done="editing = false" />
  <div v-else class="mine">
    <IconButton class="tool" :icon="CopyDocument" :label="t.common.copy" data-test="copy-message" @click="toasts.copy(message.content)" />
    <IconButton class="tool when-idle" :icon="EditPen" :label="t.chat.edit" data-test="edit" @click="edit" />
    <p data-test="user-message">{{ message.content }}</p>
  </div>
</template>

<style scoped>
.sent {
  justify-content: end;
  margin-bottom: -4px;
}

.mine {
  display: flex;
  align-items: end;
  justify-content: end;
  margin-bottom: 4px;
}

p {
  max-width: 80%;
  max-height: 420px;
  margin-left: 6px;
  padding: 8px 14px;
  overflow-y: auto;
  border-radius: 14px 14px 4px;
  background: var(--accent-soft);
  font-size: 15px;
  line-height: 1.6;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

.mine:not(:hover, :focus-within) .tool {
  color: transparent;
}
</style>
