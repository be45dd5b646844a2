<script setup lang="ts">
import { computed, onMounted, ref, shallowRef, useTemplateRef } from 'vue'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import MessageField from '@/features/chat/MessageField.vue'
import { t } from '@/i18n'
import { isComposing } from '@/lib/events'
import { ElButton } from '@/widgets/button'

/** Without a `noteId`, it adds a note. */
const { noteId } = defineProps<{ noteId: number | null }>()
const text = defineModel<string>({ required: true })
const emit = defineEmits<{ done: [] }>()
const { backend } = useDesk()
const field = useTemplateRef('field')
const saving = ref(false)
const fault = shallowRef<Fault | null>(null)
const adding = computed(() => noteId === null)
const canSave = computed(() => text.value.trim() !== '' && !saving.value)

onMounted(() => field.value?.focus())

async function save() {
  if (!canSave.value) return
  saving.value = true
  fault.value = null
  field.value?.focus()
  try {
    await backend.call('save_note', { id: noteId, text: text.value.trim() })
    emit('done')
  } catch (thrown) {
    fault.value = toFault(thrown)
  } finally {
    saving.value = false
  }
}

function onEscape(event: KeyboardEvent) {
  if (!adding.value && !isComposing(event)) emit('done')
}
</script>

<template>
  <div class="stack" @keydown.esc="onEscape">
    <div class="row">
      <div class="grow">
        <MessageField
          ref="field"
          v-model="text"
          :placeholder="t.notes.new"
          :aria-label="t.notes.note"
          :readonly="saving"
          :data-test="adding ? 'note-field' : 'note-edit-field'"
          @submit="save"
        />
      </div>
      <ElButton v-if="!adding" data-test="note-cancel" @click="emit('done')">{{ t.common.cancel }}</ElButton>
      <ElButton type="primary" :disabled="!canSave" :data-test="adding ? 'note-add' : 'note-save'" @click="save">
        {{ adding ? t.notes.add : t.common.save }}
      </ElButton>
    </div>
    <FaultNote v-if="fault" :fault="fault" data-test="note-fault" />
  </div>
</template>
