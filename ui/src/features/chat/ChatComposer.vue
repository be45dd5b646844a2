<script setup lang="ts">
import { Paperclip, Top } from '@element-plus/icons-vue'
import { computed, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import DraftFiles from '@/features/files/DraftFiles.vue'
import MentionList from '@/features/files/MentionList.vue'
import { useMentions } from '@/features/files/mentions'
import { usePaste } from '@/features/files/paste'
import { t } from '@/i18n'
import { isFreeEscape, onWindow } from '@/lib/events'
import { draftKey } from './drafts'
import MessageField from './MessageField.vue'

const props = defineProps<{ sessionId: string | null; running: boolean }>()
const emit = defineEmits<{ begun: [sessionId: string] }>()
const { attachments, backend, chats, drafts, models, toasts } = useDesk()
const field = useTemplateRef('field')
const sending = ref(false)
const fault = shallowRef<Fault | null>(null)
const text = computed(() => drafts.get(draftKey(props.sessionId)))
const mentions = useMentions((completed, path) => {
  type(completed)
  attachments.add(props.sessionId, [path])
})
const { keeping, onPaste } = usePaste(() => props.sessionId)
const canSend = computed(() => text.value.trim() !== '' && !props.running && !sending.value && !keeping.value)
const pick = () => toasts.attempt(() => backend.native({ action: 'pick_files' }))

function type(typed: string) {
  drafts.set(draftKey(props.sessionId), typed)
  if (typed && !props.running) models.warm()
}

async function send() {
  if (!canSend.value) return
  const from = props.sessionId
  const sent = text.value
  const files = attachments.of(from)
  sending.value = true
  mentions.close()
  fault.value = null
  field.value?.focus()
  try {
    const { session_id: to } = await chats.send(from, sent.trim(), null, files)
    // The draft goes only now that it is stored, and what was typed since stays.
    const typed = drafts.get(draftKey(from))
    drafts.set(draftKey(from), '')
    drafts.set(draftKey(to), typed.startsWith(sent) ? typed.slice(sent.length) : typed)
    attachments.sent(from, to, files)
    if (from === null && props.sessionId === null) emit('begun', to)
  } catch (thrown) {
    fault.value = toFault(thrown)
  } finally {
    sending.value = false
  }
}

function stop() {
  const { sessionId, running } = props
  if (sessionId === null || !running) return
  void toasts.attempt(() => backend.call('stop', { session_id: sessionId }))
  field.value?.focus()
}

function begin() {
  mentions.close()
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
    <MentionList :paths="mentions.paths.value" :active="mentions.active.value" @choose="mentions.choose" />
    <DraftFiles :session-id="sessionId" :keeping="keeping" />
    <MessageField
      id="composer"
      ref="field"
      :model-value="text"
      :placeholder="t.chat.placeholder"
      :aria-label="t.chat.message"
      v-bind="mentions.fieldProps.value"
      data-test="composer"
      @paste="onPaste"
      @update:model-value="type"
      @submit="send"
    />
    <div class="row">
      <IconButton class="attach" :icon="Paperclip" :label="t.files.attach" data-test="attach" @click="pick" />
      <span class="keys grow clip" @click="field?.focus()">{{ t.chat.keys }}</span>
      <button v-if="running" type="button" class="action" :aria-label="t.chat.stop" :title="t.chat.stop" data-test="stop" @click="stop">
        <span class="square" />
      </button>
      <button v-else type="button" class="action" :aria-label="t.chat.send" :title="t.chat.send" :disabled="!canSend" data-test="send" @click="send">
        <Top class="icon" aria-hidden="true" />
      </button>
    </div>
  </div>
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

.action {
  display: grid;
  place-items: center;
  width: 32px;
  height: 32px;
  border-radius: 50%;
  outline-offset: 2px;
  background: var(--accent);
  color: var(--on-accent);
}

.action:hover {
  background: var(--accent-hover);
}

.action:disabled {
  background: var(--hover);
  color: var(--muted);
}

.square {
  width: 11px;
  height: 11px;
  border-radius: 2px;
  background: currentcolor;
}
</style>
