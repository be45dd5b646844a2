<script setup lang="ts">
import { Connection, DataLine, MagicStick, Notebook, Plus, Setting } from '@element-plus/icons-vue'
import { computed, nextTick } from 'vue'
import { RouterLink, useRouter } from 'vue-router'
import AppLogo from '@/components/AppLogo.vue'
import { useDesk } from '@/desk'
import SessionList from '@/features/sessions/SessionList.vue'
import { t } from '@/i18n'
import { onWindow } from '@/lib/events'
import { focusComposer } from '@/lib/focus'
import { needsAttention } from './status'

const PAGES = { skills: MagicStick, servers: Connection, notes: Notebook, monitor: DataLine, settings: Setting }

const router = useRouter()
const { current: status } = useDesk().status
const attention = computed(() => status.value && needsAttention(status.value))

async function newChat() {
  await router.push('/chat')
  await nextTick()
  focusComposer()
}

onWindow('keydown', (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== 'n') return
  event.preventDefault()
  void newChat()
})
</script>

<template>
  <aside>
    <div class="brand row"><AppLogo :size="24" /> Deskhand</div>
    <button type="button" class="new card row" aria-keyshortcuts="Control+N" data-test="new-chat" @click="newChat">
      <Plus class="icon" aria-hidden="true" />
      <span class="grow">{{ t.sessions.new }}</span>
      <kbd aria-hidden="true">Ctrl+N</kbd>
    </button>
    <SessionList />
    <nav :aria-label="t.shell.pages">
      <RouterLink v-for="(icon, page) in PAGES" :key="page" :to="`/${page}`" class="row" :data-test="`nav-${page}`">
        <component :is="icon" class="icon" aria-hidden="true" />
        <span class="grow">{{ t[page].title }}</span>
        <span v-if="attention?.[page]" class="dot" role="img" :aria-label="t.shell.needsAttention" :title="t.shell.needsAttention" data-test="attention" />
      </RouterLink>
    </nav>
  </aside>
</template>

<style scoped>
aside {
  display: flex;
  flex: none;
  flex-direction: column;
  width: clamp(212px, 24vw, 272px);
  border-right: 1px solid var(--line);
  background: var(--side);
  user-select: none;
}

.brand {
  flex: none;
  height: 52px;
  padding-inline: 18px;
  font-size: 15px;
  font-weight: 600;
}

.new {
  margin: 0 10px 6px;
  padding: 7px 10px;
  border-radius: 8px;
}

.new:hover {
  border-color: var(--accent);
}

.new .icon {
  color: var(--accent);
}

kbd {
  color: var(--muted);
  font: 11px var(--font);
}

nav {
  padding: 8px 10px;
  border-top: 1px solid var(--line);
}

nav a {
  padding: 7px 10px;
  border-radius: 8px;
}

/* A low window keeps its room for the chats. */
@media (max-height: 640px) {
  nav a {
    padding-block: 3px;
  }
}

nav a:hover {
  background: var(--hover);
}

nav .router-link-active,
nav .router-link-active:hover {
  background: var(--accent-soft);
}

.dot {
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: var(--bad);
}
</style>
