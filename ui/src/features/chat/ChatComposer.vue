<script setup lang="ts">
import { Paperclip } from '@element-plus/icons-vue'
import { computed, defineAsyncComponent, onMounted, shallowRef, useTemplateRef, watch } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import DraftFiles from '@/features/files/DraftFiles.vue'
import { useMentions } from '@/features/files/mentions'
import { usePaste } from '@/features/files/paste'
import ResourceButton from '@/features/servers/ResourceButton.vue'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { isFreeEscape, onWindow } from '@/lib/events'
import { useCommands, withPrompt, type ChosenPrompt } from './commands'
import { useCompletion } from './completion'
import CompletionList from './CompletionList.vue'
import { draftKey } from './drafts'
import MessageField from './MessageField.vue'
import SendButton from './SendButton.vue'

const PromptDialog = defineAsyncComponent(() => import('@/features/servers/PromptDialog.vue'))

const props = defineProps<{ sessionId: string | null; running: boolean }>()
const emit = defineEmits<{ begun: [sessionId: string] }>()
const { attachments, backend, chats, drafts, models, toasts } = useDesk()
const field = useTemplateRef('field')
const { busy: sending, fault, attempt } = useAttempt()
const text = computed(() => drafts.get(draftKey(props.sessionId)))
const prompt = shallowRef<ChosenPrompt | null>(null)
const attach = (path: string) => attachments.add(props.sessionId, [path])
const completion = useCompletion([useMentions(attach), useCommands((chosen) => (prompt.value = chosen))], type)
const { keeping, onPaste } = usePaste(() => props.sessionId)
const canSend = computed(() => text.value.trim() !== '' && !props.running && !sending.value && !keeping.value && !prompt.value)
const pick = () => toasts.attempt(() => backend.native({ action: 'pick_files' }))

function type(typed: string) {
  prompt.value = null
  drafts.set(draftKey(props.sessionId), typed)
  // A routine may need no model at all, and loading one would only slow it down.
  if (typed && !typed.startsWith('/') && !props.running) models.warm()
}

async function send() {
  if (!canSend.value) return
  const from = props.sessionId
  const sent = text.value
  const files = attachments.of(from)
  begin()
  await attempt(async () => {
    const { session_id: to } = await chats.send(from, sent.trim(), null, files)
    // The draft goes only now that it is stored, and what was typed since stays.
    const typed = drafts.get(draftKey(from))
    drafts.set(draftKey(from), '')
    drafts.set(draftKey(to), typed.startsWith(sent) ? typed.slice(sent.length) : typed)
    attachments.sent(from, to, files)
    if (from === null && props.sessionId === null) emit('begun', to)
  })
}

function stop() {
  const { sessionId, running } = props
  if (sessionId === null || !running) return
  void toasts.attempt(() => backend.call('stop', { session_id: sessionId }))
  field.value?.focus()
}

function begin() {
  completion.close()
  prompt.value = null
  fault.value = null
  field.value?.focus()
}

onMounted(begin)
watch(() => props.sessionId, begin)
onWindow('keydown', (event) => isFreeEscape(event) && stop())
</script>

<template>
  <FaultNote v-if="fault" :fault="fault" data-test="send-fault" />
  <div class="composer card" @click.self="field?.focus()">
    <CompletionList v-bind="completion.listProps.value" />
    <DraftFiles :session-id="sessionId" :keeping="keeping" />
    <MessageField
      id="composer"
      ref="field"
      :model-value="text"
      :placeholder="t.chat.placeholder"
      :aria-label="t.chat.message"
      v-bind="completion.fieldProps.value"
      data-test="composer"
      @paste="onPaste"
      @update:model-value="type"
      @submit="send"
    />
    <div class="row">
      <IconButton class="attach" :icon="Paperclip" :label="t.files.attach" data-test="attach" @click="pick" />
      <ResourceButton @kept="attach" />
      <span class="keys grow clip" @click="field?.focus()">{{ t.chat.keys }}</span>
      <SendButton :running="running" :can-send="canSend" @send="send" @stop="stop" />
    </div>
  </div>
  <PromptDialog v-if="prompt" v-bind="prompt" @text="type(withPrompt(text, $event))" @close="prompt = null" />
</template>

<style scoped>
.composer {
  position: relative;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
  padding: 12px 10px 8px 16px;
  border-color: var(--line-strong);
  border-radius: 14px;
  cursor: text;
}

.composer:focus-within {
  border-color: var(--accent);
}

.attach {
  margin-inline: -6px -4px;
}

.keys {
  color: var(--muted);
  font-size: 12px;
  user-select: none;
}
</style>
