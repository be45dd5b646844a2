<script setup lang="ts">
import { onMounted, ref, useTemplateRef } from 'vue'
import type { Session } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { isComposing } from '@/lib/events'

const { session } = defineProps<{ session: Session }>()
const emit = defineEmits<{ done: [] }>()
const { backend, toasts } = useDesk()
const field = useTemplateRef('field')
const name = ref(session.title)

// Removing the field blurs it, which must not save a second time, or at all after Escape.
let ending = false

onMounted(() => {
  field.value?.focus()
  field.value?.select()
})

async function finish(typed: string) {
  if (ending) return
  ending = true
  const title = typed.trim()
  if (title && title !== session.title) {
    ending = await toasts.attempt(() => backend.call('rename_session', { session_id: session.id, title }))
  }
  if (ending) emit('done')
}

function onKey(event: KeyboardEvent) {
  if (isComposing(event) || (event.key !== 'Enter' && event.key !== 'Escape')) return
  event.preventDefault()
  void finish(event.key === 'Enter' ? name.value : session.title)
}
</script>

<template>
  <input ref="field" v-model="name" :aria-label="t.sessions.name" data-test="session-name" @keydown="onKey" @blur="finish(name)" />
</template>

<style scoped>
input {
  width: 100%;
  padding: 7px 10px;
  border-radius: 8px;
  background: var(--raised);
}
</style>
