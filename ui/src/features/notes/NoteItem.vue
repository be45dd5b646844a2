<script setup lang="ts">
import { Delete, EditPen } from '@element-plus/icons-vue'
import { nextTick, ref, useTemplateRef } from 'vue'
import type { Note } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { formatMoment, formatWhen } from '@/i18n/format'
import NoteForm from './NoteForm.vue'

const { note } = defineProps<{ note: Note }>()
const { backend, toasts } = useDesk()
const item = useTemplateRef('item')
/** Null unless the note is being edited. */
const edited = ref<string | null>(null)

async function stopEditing() {
  edited.value = null
  await nextTick()
  item.value?.querySelector('button')?.focus()
}

async function remove(click: MouseEvent) {
  // The second half of a double click would land on the next note, as that moves into place.
  if (click.detail > 1) return
  const { id, text } = note
  if (!(await toasts.attempt(() => backend.call('delete_note', { id })))) return
  toasts.show(t.value.notes.deleted, () => backend.call('save_note', { id: null, text }))
}
</script>

<template>
  <li ref="item" :class="{ editing: edited !== null }" data-test="note">
    <NoteForm v-if="edited !== null" v-model="edited" :note-id="note.id" @done="stopEditing" />
    <div v-else class="row">
      <p class="grow" data-test="note-text">{{ note.text }}</p>
      <span class="hint" :title="formatMoment(note.updated_at)">{{ formatWhen(note.updated_at) }}</span>
      <IconButton :icon="EditPen" :label="t.common.edit" data-test="note-edit" @click="edited = note.text" />
      <IconButton :icon="Delete" :label="t.notes.delete" data-test="note-delete" @click="remove" />
    </div>
  </li>
</template>

<style scoped>
.editing {
  border-radius: 9px;
  outline: 1px solid var(--accent);
}

p {
  font-size: 15px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
