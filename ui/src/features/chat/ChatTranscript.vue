<script setup lang="ts">
import { Bottom } from '@element-plus/icons-vue'
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue'
import { useRoute } from 'vue-router'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import ChatExchange from './ChatExchange.vue'
import { useFollowing } from './scroll'
import { isRunning, type Thread } from './thread'

const { thread } = defineProps<{ thread: Thread }>()
const { chats, toasts } = useDesk()
const route = useRoute()
const content = useTemplateRef('content')
const { following, toEnd, onScroll, holding } = useFollowing(useTemplateRef('scroller'), content)
const paging = ref(false)
const lastTurn = computed(() => thread.exchanges.at(-1)?.turn.id)
const usedTools = computed(() => thread.exchanges.some(({ calls }) => calls.some(({ status, name }) => status === 'done' && !['review_answer', 'delegate'].includes(name))))
/** The call that the tool monitor sent the user to. */
const soughtCall = computed(() => (route.query.call ? Number(route.query.call) : undefined))

async function showEarlier() {
  paging.value = true
  await holding(content.value?.querySelector('article'), () => toasts.attempt(() => chats.loadEarlier(thread)))
  paging.value = false
}

async function seek() {
  const turn = Number(route.query.turn)
  while (thread.hasEarlier && (thread.exchanges[0]?.turn.id ?? 0) > turn) await chats.loadEarlier(thread)
  await nextTick()
  const card = content.value?.querySelector(`[data-call="${soughtCall.value}"]`)
  if (!card) return toasts.show(t.value.chat.callReplaced)
  following.value = false
  card.scrollIntoView({ block: 'center' })
  card.querySelector('button')?.focus({ preventScroll: true })
}

/** What the user unfolds comes into view, and is not pushed away by what follows it. */
function onClick({ target }: MouseEvent) {
  const folded = target instanceof Element ? target.closest('[aria-expanded="false"]')?.parentElement : null
  if (!folded) return
  following.value = false
  requestAnimationFrame(() => folded.scrollIntoView({ block: 'nearest' }))
}

watch(lastTurn, toEnd)
watch(
  () => thread.loaded && soughtCall.value,
  (sought) => sought && toasts.attempt(seek),
  { immediate: true },
)
</script>

<template>
  <div class="transcript">
    <div ref="scroller" class="scroller" role="region" tabindex="0" :aria-label="t.chat.conversation" data-test="messages" @scroll.passive="onScroll">
      <div ref="content" class="column" :class="{ busy: isRunning(thread) }" @click.capture="onClick">
        <div v-if="thread.hasEarlier" class="earlier">
          <ElButton size="small" round :disabled="paging" data-test="earlier" @click="showEarlier">{{ t.chat.earlier }}</ElButton>
        </div>
        <ChatExchange
          v-for="exchange in thread.exchanges"
          :key="exchange.turn.id"
          :exchange="exchange"
          :last="exchange.turn.id === lastTurn"
          :repeatable="exchange.turn.id === lastTurn && usedTools"
          :sought-call="soughtCall"
        />
      </div>
    </div>
    <IconButton v-if="!following" class="to-end card" :icon="Bottom" :label="t.chat.toLatest" data-test="to-latest" @click="toEnd" />
  </div>
</template>

<style scoped>
.transcript,
.scroller {
  position: absolute;
  inset: 0;
}

.scroller {
  overflow-y: auto;
  overflow-anchor: none;
}

.column {
  padding-block: 8px 12px;
}

/* A class and not a prop, so that the start of a turn does not redraw every earlier one. */
.busy :deep(.when-idle) {
  visibility: hidden;
}

.earlier {
  padding-top: 10px;
  text-align: center;
}

.transcript > .to-end,
.transcript > .to-end:hover {
  position: absolute;
  bottom: 10px;
  left: calc(50% - 16px);
  width: 32px;
  height: 32px;
  border-radius: 50%;
  background: var(--raised);
  box-shadow: var(--shadow);
}
</style>
