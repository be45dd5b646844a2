<script setup lang="ts">
import { ref } from 'vue'
import type { SkillDraft, SkillKind } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import TypedInput from '@/components/TypedInput.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'

const emit = defineEmits<{ drafted: [draft: SkillDraft]; close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const kind = ref<SkillKind>('instructions')
const title = ref('')
const description = ref('')

async function draft() {
  emit('drafted', await backend.call('draft_skill', { kind: kind.value, title: title.value.trim(), description: description.value.trim() }))
}
</script>

<template>
  <FormDialog
    name="new-skill"
    :title="t.skills.new"
    :action="t.common.continue"
    :disabled="busy || !title.trim() || !description.trim()"
    :fault="fault"
    @submit="attempt(draft)"
    @close="emit('close')"
  >
    <div class="card rows" role="radiogroup" :aria-label="t.skills.kind">
      <label v-for="(hint, choice) in t.skills.kindHints" :key="choice" class="row" :data-test="`new-skill-kind-${choice}`">
        <input v-model="kind" type="radio" name="kind" :value="choice" />
        <span>{{ t.skills.kinds[choice] }}</span>
        <span class="hint grow">{{ hint }}</span>
      </label>
    </div>
    <FormField :label="t.skills.newTitle" required>
      <TypedInput v-model="title" kind="text" :aria-label="t.skills.newTitle" data-first data-test="new-skill-title" />
    </FormField>
    <FormField :label="t.skills.newDescription" :hint="t.skills.newDescriptionHint" required>
      <TypedInput v-model="description" kind="long" :aria-label="t.skills.newDescription" data-test="new-skill-description" />
    </FormField>
  </FormDialog>
</template>

<style scoped>
.card.rows > label {
  padding-block: 8px;
  cursor: pointer;
}

input {
  margin: 0;
  accent-color: var(--accent);
}
</style>
