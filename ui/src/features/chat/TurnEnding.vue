<script setup lang="ts">
import { CopyDocument, RefreshRight } from '@element-plus/icons-vue'
import { computed, ref } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { renderForClipboard } from '@/features/markdown/render'
import { t } from '@/i18n'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'
import SourceList from './SourceList.vue'
import type { Exchange } from './thread'

/** Only the last turn offers Retry, which would otherwise drop the later ones at a click. */
const { exchange } = defineProps<{ exchange: Exchange; last: boolean }>()
const { chats, toasts } = useDesk()
const retrying = ref(false)

const failure = computed(() => (exchange.turn.status === 'failed' ? exchange.turn.error : null))
const sources = computed(() => exchange.calls.flatMap((call) => (call.saved?.undone ? [] : call.sources)))
const answer = computed(() => exchange.messages.findLast(({ role, content }) => role === 'assistant' && content.trim())?.content)

async function retry() {
  const question = exchange.messages.find(({ role }) => role === 'user')
  if (!question || retrying.value) return
  retrying.value = true
  await toasts.attempt(() => chats.send(question.session_id, question.content, question.turn_id, question.attachments))
  retrying.value = false
  focusComposer()
}
</script>

<template>
  <SourceList v-if="sources.length > 0" :sources="sources" :session-id="exchange.turn.session_id" />
  <FaultNote v-if="failure" :fault="failure" data-test="turn-fault">
    <template v-if="last" #default>
      <ElButton size="small" data-test="retry" @click="retry">{{ t.chat.retry }}</ElButton>
    </template>
  </FaultNote>
  <div class="actions">
    <span v-if="exchange.turn.status === 'cancelled'" class="hint" data-test="turn-stopped">{{ t.chat.stopped }}</span>
    <span v-if="exchange.turn.status === 'interrupted'" class="hint" data-test="turn-interrupted">{{ t.chat.interrupted }}</span>
    <IconButton
      v-if="answer"
      :icon="CopyDocument"
      :label="t.chat.copyAnswer"
      data-test="copy-answer"
      @click="toasts.copy(answer, renderForClipboard(answer))"
    />
    <IconButton v-if="last && !failure" :icon="RefreshRight" :label="t.chat.retry" data-test="retry" @click="retry" />
  </div>
</template>

<style scoped>
.actions {
  display: flex;
  align-items: center;
  margin: -4px 0 0 -6px;
}

.hint {
  margin-inline: 6px;
}
</style>
