<script setup lang="ts">
import { computed, onMounted, ref, shallowRef, useTemplateRef } from 'vue'
import { toFault } from '@/backend'
import type { Fault, Message } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import SentFiles from '@/features/files/SentFiles.vue'
import { t } from '@/i18n'
import { isComposing } from '@/lib/events'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'
import MessageField from './MessageField.vue'

/** `draft` is the key under which the edited text is kept. */
const { message, draft } = defineProps<{ message: Message; draft: string }>()
const emit = defineEmits<{ done: [] }>()
const { chats, drafts } = useDesk()
const field = useTemplateRef('field')
const sending = ref(false)
const fault = shallowRef<Fault | null>(null)
const text = computed({ get: () => drafts.get(draft), set: (typed) => drafts.set(draft, typed) })
const canSend = computed(() => text.value.trim() !== '' && !sending.value)

onMounted(() => field.value?.focus())

function close() {
  text.value = ''
  emit('done')
  focusComposer()
}

async function send() {
  if (!canSend.value) return
  sending.value = true
  try {
    await chats.send(message.session_id, text.value.trim(), message.turn_id, message.attachments)
    close()
  } catch (thrown) {
    fault.value = toFault(thrown)
  } finally {
    sending.value = false
  }
}

function onEscape(event: KeyboardEvent) {
  if (isComposing(event)) return
  event.preventDefault()
  close()
}
</script>

<template>
  <div class="editor card stack" @keydown.esc="onEscape">
    <SentFiles v-if="message.attachments.length > 0" :message="message" />
    <MessageField ref="field" v-model="text" :aria-label="t.chat.edit" data-test="edit-field" @submit="send" />
    <FaultNote v-if="fault" :fault="fault" data-test="edit-fault" />
    <div class="row">
      <span class="hint grow">{{ t.chat.editWarning }}</span>
      <ElButton data-test="edit-cancel" @click="close">{{ t.common.cancel }}</ElButton>
      <ElButton type="primary" :disabled="!canSend" data-test="edit-send" @click="send">{{ t.chat.send }}</ElButton>
    </div>
  </div>
</template>

<style scoped>
.editor {
  padding: 12px 12px 10px 16px;
  border-color: var(--accent);
}
</style>
