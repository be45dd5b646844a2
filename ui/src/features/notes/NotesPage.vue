<script setup lang="ts">
import { computed, ref } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import ListPage from '@/components/ListPage.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { onWindow } from '@/lib/events'
import { useFetched } from '@/lib/fetched'
import NoteForm from './NoteForm.vue'
import NoteItem from './NoteItem.vue'

const { backend, drafts, onEvent } = useDesk()
const changes = ref(0)
const { reply: notes, fault } = useFetched(changes, () => backend.call('list_notes', {}))
const typed = computed({ get: () => drafts.get('note'), set: (text) => drafts.set('note', text) })

onEvent((event) => event.type === 'notes_changed' && changes.value++)
// The command line can add notes too, and sends no event.
onWindow('focus', () => changes.value++)
</script>

<template>
  <ListPage :title="t.notes.title" :intro="t.notes.intro" data-test="notes">
    <NoteForm v-model="typed" class="new card" :note-id="null" @done="typed = ''" />
    <FaultNote v-if="fault" :fault="fault" />
    <ul v-if="notes?.length" class="card rows">
      <NoteItem v-for="note in notes" :key="note.id" :note="note" />
    </ul>
    <p v-else-if="notes" class="none hint" data-test="no-notes">{{ t.notes.none }}</p>
  </ListPage>
</template>

<style scoped>
.new {
  padding: 8px 8px 8px 16px;
  border-color: var(--line-strong);
}

.new:focus-within {
  border-color: var(--accent);
}

ul {
  list-style: none;
}
</style>
