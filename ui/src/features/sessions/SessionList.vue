<script setup lang="ts">
import { Close, Search } from '@element-plus/icons-vue'
import { computed, useTemplateRef } from 'vue'
import type { Session } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { isToday } from '@/i18n/format'
import { isComposing, onWindow } from '@/lib/events'
import { focusComposer } from '@/lib/focus'
import { useSearch } from './search'
import SessionItem from './SessionItem.vue'

const { list, loaded } = useDesk().sessions
const { query, found } = useSearch()
const root = useTemplateRef('root')
const field = useTemplateRef('field')

function groupOf(session: Session): keyof typeof t.value.sessions.groups {
  if (found.value) return 'found'
  if (session.pinned) return 'pinned'
  return isToday(session.updated_at) ? 'today' : 'earlier'
}

/** One flat list, so that a chat keeps its element, and the focus, when it moves to another group. */
const rows = computed(() =>
  (found.value ?? list.value).map((session, index, all) => {
    const previous = all[index - 1]
    const group = groupOf(session)
    return { session, heading: previous && groupOf(previous) === group ? null : group }
  }),
)

const links = () => [...(root.value?.querySelectorAll<HTMLElement>('a') ?? [])]

function onFieldKey(event: KeyboardEvent) {
  if (isComposing(event)) return
  if (event.key === 'Enter' && found.value) links()[0]?.click()
  if (event.key !== 'Escape') return
  event.preventDefault()
  query.value = ''
  focusComposer()
}

function move(event: KeyboardEvent, step: number) {
  const stops = [field.value, ...links()]
  const at = stops.findIndex((stop) => stop === event.target)
  if (at < 0 || isComposing(event)) return
  event.preventDefault()
  stops[at + step]?.focus()
}

onWindow('keydown', (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !['k', 'f'].includes(event.key.toLowerCase())) return
  event.preventDefault()
  field.value?.focus()
  field.value?.select()
})
</script>

<template>
  <div ref="root" class="sessions" @keydown.down="move($event, 1)" @keydown.up="move($event, -1)">
    <div class="search row" role="search">
      <Search class="icon" aria-hidden="true" />
      <input
        ref="field"
        v-model="query"
        class="grow"
        :placeholder="t.sessions.search"
        :aria-label="t.sessions.search"
        aria-keyshortcuts="Control+K Control+F"
        data-test="session-search"
        @keydown="onFieldKey"
      />
      <IconButton v-if="query" :icon="Close" :label="t.sessions.clearSearch" data-test="search-clear" @click="query = ''" />
    </div>
    <nav :aria-label="t.sessions.title">
      <div v-for="{ session, heading } in rows" :key="session.id">
        <h2 v-if="heading">{{ t.sessions.groups[heading] }}</h2>
        <SessionItem :session="session" :search="found ? query : ''" />
      </div>
      <p v-if="loaded && rows.length === 0" class="hint" data-test="sessions-empty">
        {{ found ? t.sessions.noMatch : t.sessions.none }}
      </p>
    </nav>
  </div>
</template>

<style scoped>
.sessions {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}

.search {
  flex: none;
  height: 34px;
  margin-inline: 10px;
  padding-inline: 11px 3px;
  border-radius: 8px;
  background: var(--hover);
}

.search:focus-within {
  box-shadow: inset 0 0 0 1px var(--accent);
}

.search > .icon {
  color: var(--muted);
}

input {
  height: 100%;
  outline: none;
}

nav {
  flex: 1;
  padding: 2px 10px 8px;
  overflow-y: auto;
  contain: strict;
}

h2 {
  padding: 12px 10px 4px;
  color: var(--muted);
  font-size: 12px;
  font-weight: 400;
}

.hint {
  padding: 16px 10px;
}
</style>
