<script setup lang="ts">
import { CopyDocument, DataLine, RefreshRight } from '@element-plus/icons-vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { renderForClipboard } from '@/features/markdown/render'
import SaveRoutine from '@/features/skills/SaveRoutine.vue'
import { t } from '@/i18n'
import { focusComposer } from '@/lib/focus'
import { turnPage } from '@/lib/pages'
import { ElButton } from '@/widgets/button'
import SentList from './SentList.vue'
import SourceList from './SourceList.vue'
import type { Exchange } from './thread'
import TurnOffers from './TurnOffers.vue'
import TurnTrouble from './TurnTrouble.vue'

/**
 * Only the last turn offers Retry, which would otherwise drop the later ones at a click.
 * A `repeatable` turn ends a chat whose calls a routine could make again.
 */
const { exchange } = defineProps<{ exchange: Exchange; last: boolean; repeatable: boolean }>()
const { chats, toasts } = useDesk()
const router = useRouter()
const sending = ref(false)

const failure = computed(() => (exchange.turn.status === 'failed' ? exchange.turn.error : null))
const sources = computed(() => exchange.calls.flatMap((call) => (call.saved?.undone ? [] : call.sources)))
const answer = computed(() => exchange.messages.findLast(({ role, content }) => role === 'assistant' && content.trim())?.content)
const offers = computed(() => exchange.turn.skill?.offers ?? [])
const question = computed(() => exchange.messages.find(({ role }) => role === 'user'))

/** Sends with this turn's attachments. */
async function send(text: string, replaces: number | null) {
  if (sending.value) return
  sending.value = true
  await toasts.attempt(() => chats.send(exchange.turn.session_id, text, replaces, question.value?.attachments))
  sending.value = false
  focusComposer()
}

const retry = () => question.value && send(question.value.content, exchange.turn.id)
</script>

<template>
  <TurnOffers v-if="last && offers.length > 0" :offers="offers" :disabled="sending" @choose="send($event, null)" />
  <SourceList v-if="sources.length > 0" :sources="sources" :session-id="exchange.turn.session_id" />
  <TurnTrouble v-if="failure || exchange.turn.diagnosis" :turn="exchange.turn" :failure="failure">
    <template v-if="last" #default>
      <ElButton size="small" data-test="retry" @click="retry">{{ t.chat.retry }}</ElButton>
    </template>
  </TurnTrouble>
  <SentList v-if="exchange.turn.sent.length > 0" :sent="exchange.turn.sent" />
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
    <IconButton :icon="DataLine" :label="t.inspect.open" data-test="inspect" @click="router.push(turnPage(exchange.turn.id))" />
    <SaveRoutine v-if="repeatable && exchange.turn.status === 'done' && !exchange.turn.skill?.is_routine" :session-id="exchange.turn.session_id" />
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
