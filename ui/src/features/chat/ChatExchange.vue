<script setup lang="ts">
import { computed } from 'vue'
import ElapsedTime from '@/components/ElapsedTime.vue'
import FaultNote from '@/components/FaultNote.vue'
import FoldOut from '@/components/FoldOut.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import CallBlock from '@/features/calls/CallBlock.vue'
import MarkdownText from '@/features/markdown/MarkdownText.vue'
import { say, t } from '@/i18n'
import type { Exchange } from './thread'
import TurnEnding from './TurnEnding.vue'
import UserMessage from './UserMessage.vue'

const { exchange } = defineProps<{ exchange: Exchange; last: boolean; repeatable: boolean; soughtCall?: number }>()
const { forms } = useDesk()

const skill = computed(() => exchange.turn.skill)
const question = computed(() => exchange.messages.find(({ role }) => role === 'user'))
const replies = computed(() => exchange.messages.filter(({ role }) => role === 'assistant'))

/** The stored steps, after the calls that belong to none of them. */
const stored = computed(() => [
  { content: '', thinking: '', calls: exchange.calls.filter((call) => !replies.value.some(({ id }) => id === call.message_id)) },
  ...replies.value.map((reply) => ({ ...reply, calls: exchange.calls.filter((call) => call.message_id === reply.id) })),
])

// Steps are keyed by position, so the one being written keeps its elements when it is stored.
const steps = computed(() => (exchange.writing ? [...stored.value, { ...exchange.writing, calls: [] }] : stored.value))
const asking = computed(() => exchange.calls.some(forms.needsUser))
</script>

<template>
  <article class="stack" data-test="turn" :data-turn="exchange.turn.id" :data-status="exchange.turn.status">
    <UserMessage v-if="question" :message="question" />
    <ToneTag v-if="skill?.title" class="skill clip" tone="busy" data-test="turn-skill">
      {{ skill.is_routine ? t.chat.routine(say(skill.title)) : t.provider.skill(say(skill.title)) }}
    </ToneTag>
    <template v-for="(step, index) in steps" :key="index">
      <FoldOut v-if="step.thinking.trim()" :label="t.chat.thinking" data-test="thinking">
        <p class="thinking hint">{{ step.thinking.trim() }}</p>
      </FoldOut>
      <MarkdownText v-if="step.content.trim()" :text="step.content" data-test="answer" />
      <CallBlock v-for="call in step.calls" :key="call.id" :call="call" :sought="call.id === soughtCall" :in-routine="skill?.is_routine" />
    </template>
    <FaultNote v-for="notice in exchange.turn.notices" :key="notice.message.en" :fault="notice" notice data-test="notice" />
    <TurnEnding v-if="exchange.turn.status !== 'running'" :exchange="exchange" :last="last" :repeatable="repeatable" />
    <p v-else-if="!asking" class="phase row hint" data-test="phase" :data-phase="exchange.phase?.phase ?? 'preparing'">
      <span role="status">{{ t.chat.phases[exchange.phase?.phase ?? 'preparing'] }}…</span>
      <ElapsedTime :since="exchange.phase?.since ?? exchange.turn.started_at" />
    </p>
  </article>
</template>

<style scoped>
article {
  /* Turns that are out of view are then skipped whole when drawing. The sides leave room for what overhangs. */
  contain: content;
  margin-inline: -8px;
  padding: 16px 8px 0;
}

.skill {
  justify-self: end;
  max-width: 80%;
  margin-top: -8px;
}

.thinking {
  margin-left: 5px;
  padding-left: 12px;
  border-left: 2px solid var(--line);
  white-space: pre-wrap;
}

.phase {
  height: 28px;
}

.phase::before {
  width: 9px;
  height: 9px;
  border: 2px solid var(--accent);
  border-radius: 50%;
  content: '';
}
</style>
