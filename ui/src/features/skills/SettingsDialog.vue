<script setup lang="ts">
import { useTemplateRef } from 'vue'
import type { Skill } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import SchemaForm from '@/components/SchemaForm.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { useFetched } from '@/lib/fetched'

const { skill } = defineProps<{ skill: Skill }>()
const emit = defineEmits<{ saved: []; close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const form = useTemplateRef('form')
const { reply: stored, fault: readFault } = useFetched(
  () => skill.id,
  async (id) => ({ values: await backend.call('get_skill_settings', { id }) }),
)

async function save() {
  const values = form.value?.read()
  if (values && (await attempt(() => backend.call('save_skill_settings', { id: skill.id, values })))) emit('saved')
}
</script>

<template>
  <FormDialog
    name="skill-settings-form"
    :title="t.skills.settingsOf(say(skill.title))"
    :action="t.common.save"
    :disabled="busy || !stored"
    :fault="fault ?? readFault"
    @submit="save"
    @close="emit('close')"
  >
    <SchemaForm v-if="stored" ref="form" :schema="skill.settings" :initial="stored.values" keeps-secrets />
    <p v-else-if="!readFault" class="hint">{{ t.common.loading }}</p>
  </FormDialog>
</template>
