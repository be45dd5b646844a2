<script setup lang="ts">
import { computed, defineAsyncComponent, onUnmounted, shallowRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useDesk } from '@/desk'
import ModelBanner from '@/features/models/ModelBanner.vue'
import ModelSwitcher from '@/features/models/ModelSwitcher.vue'
import { t } from '@/i18n'
import { onWindow } from '@/lib/events'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'
import ChatComposer from './ChatComposer.vue'
import { draftKey } from './drafts'
import EmptyChat from './EmptyChat.vue'
import { isRunning, type Thread } from './thread'

// An empty chat needs neither of these, and the Markdown parser is the largest part of the page.
const ChatTranscript = defineAsyncComponent(() => import('./ChatTranscript.vue'))
const WelcomeScreen = defineAsyncComponent(() => import('@/features/welcome/WelcomeScreen.vue'))

const props = defineProps<{ id: string | null }>()
const { chats, drafts, models, sessions, onEvent } = useDesk()
const router = useRouter()
const thread = shallowRef<Thread | null>(null)
const fault = shallowRef<Fault | null>(null)
const title = computed(() => (props.id === null ? t.value.sessions.new : (sessions.titleOf(props.id) ?? '')))

async function load() {
  const loading = thread.value
  fault.value = null
  try {
    if (loading) await chats.loadLatest(loading)
  } catch (thrown) {
    if (loading !== thread.value) return
    fault.value = toFault(thrown)
    if (fault.value.code === 'not_found') await router.replace('/chat')
  }
}

function open(id: string | null) {
  thread.value = chats.open(id)
  sessions.lastOpened.value = id
  void load()
}

function suggest(text: string) {
  const typed = drafts.get(draftKey(null))
  drafts.set(draftKey(null), typed.trim() ? `${typed}\n${text}` : text)
  focusComposer()
}

watch(() => props.id, open, { immediate: true })
onUnmounted(() => chats.open(null))
onWindow('focus', load)
onEvent((event) => {
  if (event.type === 'session_deleted' && event.session_id === props.id) void router.replace('/chat')
})
</script>

<template>
  <WelcomeScreen v-if="id === null && models.needsSetUp.value" />
  <PageFrame v-else :title="title" data-test="chat">
    <template #actions><ModelSwitcher /></template>
    <div class="body">
      <ChatTranscript v-if="thread" :key="thread.id" :thread="thread" />
      <EmptyChat v-else @choose="suggest" />
    </div>
    <footer class="column stack">
      <FaultNote v-if="fault" :fault="fault" data-test="chat-fault">
        <ElButton size="small" @click="load">{{ t.common.tryAgain }}</ElButton>
      </FaultNote>
      <ModelBanner />
      <ChatComposer :session-id="id" :running="isRunning(thread)" @begun="router.replace(`/chat/${$event}`)" />
    </footer>
  </PageFrame>
</template>

<style scoped>
.body {
  /* Its content fills it by `inset`: WebKit does not resolve a percentage of this height. */
  position: relative;
  flex: 1;
  /* Typing and streaming then lay out only their own side of this box. */
  contain: strict;
}

footer {
  flex: none;
  padding-block: 4px 16px;
}
</style>
