<script setup lang="ts">
import { computed } from 'vue'
import type { Seen } from '@/backend/protocol'
import FoldOut from '@/components/FoldOut.vue'
import LongText from '@/components/LongText.vue'
import { t } from '@/i18n'
import { indented } from '@/lib/json'
import ContextBar from './ContextBar.vue'

/** Enough of a message to tell it from the others while it is folded. */
const GLIMPSE = 40

const { seen } = defineProps<{ seen: Seen }>()

/** The request and what followed it start open. */
const messages = computed(() => {
  const roles = new Map(Object.entries(t.value.seen.roles))
  const request = seen.messages.findLastIndex(({ role }) => role === 'user')
  return seen.messages.map((message, index) => {
    const letters = [...message.content.slice(0, 4 * GLIMPSE).replace(/\s+/g, ' ').trim()]
    const glimpse = letters.slice(0, GLIMPSE).join('') + (letters.length > GLIMPSE ? '…' : '')
    const name = roles.get(message.role) ?? message.role
    const open = index >= request
    return { ...message, open, label: open || !glimpse ? name : `${name} · ${glimpse}` }
  })
})
</script>

<template>
  <section class="card padded stack">
    <h2 class="heading">{{ t.seen.title }}</h2>
    <ContextBar :filling="seen.filling" />
    <FoldOut v-for="({ role, content, more, open, label }, index) in messages" :key="index" :label="label" :unfolded="open" data-test="seen-message" :data-role="role">
      <div class="stack">
        <LongText v-if="content" :text="content" />
        <LongText v-if="more !== null" :text="indented(more)" />
      </div>
    </FoldOut>
    <div>
      <h3 class="heading">{{ t.seen.offered }}</h3>
      <p class="hint" data-test="tools-offered">{{ seen.offered.join(', ') || t.call.noArguments }}</p>
    </div>
    <div v-if="seen.left_out.length > 0">
      <h3 class="heading">{{ t.seen.leftOut }}</h3>
      <p class="hint" data-test="tools-left-out">{{ seen.left_out.join(', ') }}</p>
    </div>
    <FoldOut v-if="seen.tools.length > 0" :label="t.seen.definitions" data-test="seen-tools"><LongText :text="indented(seen.tools)" /></FoldOut>
    <FoldOut :label="t.seen.options" data-test="seen-options"><LongText :text="indented(seen.options)" /></FoldOut>
  </section>
</template>
