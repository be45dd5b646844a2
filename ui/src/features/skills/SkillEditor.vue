<script setup lang="ts">
import { computed, onScopeDispose, ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import type { SkillDraft } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import ConfirmDialog from '@/components/ConfirmDialog.vue'
import FormDialog from '@/components/FormDialog.vue'
import TypedInput from '@/components/TypedInput.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import CodeField from './CodeField.vue'
import DraftCheck from './DraftCheck.vue'

/** `advice` is a line above the files. A draft with mistakes may be saved, to be finished later. */
const { draft } = defineProps<{ draft: SkillDraft; advice?: string }>()
const emit = defineEmits<{ saved: []; close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const id = ref(draft.id)
const files = ref(draft.files.map((file) => ({ ...file })))
const path = ref(draft.files[0]?.path ?? '')
const stored = shallowRef(draft)
const discarding = ref(false)

const words = computed(() => t.value.skills.editor)
const tabs = Object.fromEntries(draft.files.map(({ path }) => [path, path]))
const file = computed(() => files.value.find((file) => file.path === path.value))
const edited = computed<SkillDraft>(() => ({ ...draft, id: id.value.trim(), files: files.value.map((file) => ({ ...file })) }))
const changed = computed(() => edited.value.id !== stored.value.id || files.value.some(({ text }, index) => text !== stored.value.files[index]?.text))

async function save() {
  const saving = edited.value
  if (!(await attempt(() => backend.call('save_skill', { draft: saving })))) return
  stored.value = saving
  emit('saved')
}

function close() {
  if (changed.value) discarding.value = true
  else emit('close')
}

// Ctrl+N and the mouse's Back button would leave the page, and take the editor with it.
onScopeDispose(
  useRouter().beforeEach(() => {
    discarding.value = changed.value
    return !changed.value
  }),
)
</script>

<template>
  <FormDialog
    name="skill-editor"
    :title="draft.is_new ? t.skills.new : t.common.editNamed(draft.id)"
    :action="t.common.save"
    :disabled="busy || !edited.id"
    :fault="fault"
    wide
    @submit="save"
    @close="close"
  >
    <div class="editor">
      <p v-if="advice" class="caution" data-test="skill-advice">{{ advice }}</p>
      <label v-if="draft.is_new" class="row">
        {{ words.name }}
        <TypedInput v-model="id" kind="text" data-test="skill-id" />
      </label>
      <ChoiceBar v-model="path" name="skill-file" size="small" :label="words.files" :choices="tabs" />
      <CodeField v-if="file" :key="file.path" v-model="file.text" :aria-label="file.path" data-test="skill-text" />
      <DraftCheck :draft="edited" />
    </div>
    <ConfirmDialog v-if="discarding" :title="words.discardTitle" :text="words.discardWarning" :action="words.discard" :dismiss="words.keepEditing" :run="() => emit('close')" @close="discarding = false" />
  </FormDialog>
</template>

<style scoped>
.editor {
  display: flex;
  flex-direction: column;
  gap: 8px;
  height: min(620px, 100vh - 160px);
}
</style>
