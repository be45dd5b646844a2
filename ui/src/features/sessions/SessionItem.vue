<script setup lang="ts">
import { MoreFilled } from '@element-plus/icons-vue'
import { computed, nextTick, ref, shallowRef, useTemplateRef } from 'vue'
import { RouterLink } from 'vue-router'
import type { Session } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import MarkedText from './MarkedText.vue'
import SessionMenu from './SessionMenu.vue'
import SessionName from './SessionName.vue'

const props = defineProps<{ session: Session; search: string }>()
const { chats } = useDesk()
const root = useTemplateRef('root')
const menuAnchor = shallowRef<HTMLElement | null>()
const renaming = ref(false)
const activity = computed(() => chats.activityOf(props.session.id))

function openMenu() {
  menuAnchor.value = root.value?.querySelector('button')
}

async function endRenaming() {
  renaming.value = false
  await nextTick()
  if (document.activeElement === document.body) root.value?.querySelector('a')?.focus()
}
</script>

<template>
  <div ref="root" class="session" data-test="session" :data-id="session.id" :data-pinned="session.pinned">
    <SessionName v-if="renaming" :session="session" @done="endRenaming" />
    <template v-else>
      <RouterLink
        :to="`/chat/${session.id}`"
        :title="session.title"
        draggable="false"
        data-test="session-link"
        @contextmenu.prevent="openMenu"
        @keydown.f2="renaming = true"
      >
        <span class="row">
          <MarkedText class="grow clip" :text="session.title" :search="search" data-test="session-title" />
          <span
            v-if="activity"
            class="marker"
            role="img"
            :aria-label="t.sessions.activity[activity]"
            :title="t.sessions.activity[activity]"
            data-test="session-activity"
            :data-activity="activity"
          />
        </span>
        <MarkedText v-if="session.snippet" class="snippet" :text="session.snippet" :search="search" data-test="session-snippet" />
      </RouterLink>
      <IconButton
        class="more"
        :icon="MoreFilled"
        :label="t.sessions.actions(session.title)"
        aria-haspopup="menu"
        :aria-expanded="Boolean(menuAnchor)"
        data-test="session-menu"
        @click="openMenu"
      />
    </template>
    <SessionMenu v-if="menuAnchor" :session="session" :anchor="menuAnchor" @rename="renaming = true" @close="menuAnchor = null" />
  </div>
</template>

<style scoped>
.session {
  position: relative;
  margin-top: 1px;
}

a {
  display: block;
  padding: 7px 34px 7px 10px;
  border-radius: 8px;
}

.session:hover a {
  background: var(--hover);
}

.session a.router-link-exact-active {
  background: var(--accent-soft);
}

.snippet {
  display: -webkit-box;
  overflow: hidden;
  color: var(--muted);
  font-size: 12px;
  overflow-wrap: anywhere;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

.more {
  position: absolute;
  top: 3px;
  right: 3px;
}

.session:not(:hover, :focus-within) a:not(.router-link-exact-active) + .more[aria-expanded='false'] {
  color: transparent;
}

.marker {
  flex: none;
  width: 9px;
  height: 9px;
  border: 2px solid var(--accent);
  border-radius: 50%;
}

.marker[data-activity='unread'] {
  background: var(--accent);
}

.marker[data-activity='approval'] {
  border-color: var(--warning);
  border-radius: 2px;
  background: var(--warning);
}
</style>
