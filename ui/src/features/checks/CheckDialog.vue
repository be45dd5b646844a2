<script setup lang="ts">
import { ref } from 'vue'
import type { Check } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import { useDesk } from '@/desk'
import { useTools } from '@/features/calls/tools'
import ToolSelect from '@/features/calls/ToolSelect.vue'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { ElInput } from '@/widgets/input'

const { check } = defineProps<{ check: Check }>()
const emit = defineEmits<{ close: [] }>()
const { backend, toasts } = useDesk()
const { tools } = useTools()
const { busy, fault, attempt } = useAttempt()
const name = ref(check.name)
const needed = ref([...check.tools])
const lines = ref(check.words.join('\n'))

async function save() {
  const words = lines.value.split('\n').map((line) => line.trim()).filter(Boolean)
  const edited = { ...check, name: name.value.trim(), tools: [...needed.value], words }
  if (!(await attempt(() => backend.call('save_check', { check: edited })))) return
  toasts.show(t.value.checks.saved)
  emit('close')
}
</script>

<template>
  <FormDialog name="check-form" :title="t.checks.title" :action="t.common.save" :disabled="busy || !name.trim()" :fault="fault" @submit="save" @close="emit('close')">
    <p class="hint">{{ t.checks.intro }}</p>
    <FormField :label="t.checks.name" required>
      <ElInput v-model="name" :aria-label="t.checks.name" data-first data-test="check-name" />
    </FormField>
    <FormField :label="t.checks.tools"><ToolSelect v-model="needed" name="check-tools" :label="t.checks.tools" :tools="tools" /></FormField>
    <FormField :label="t.checks.words" :hint="t.checks.wordsHint">
      <ElInput v-model="lines" type="textarea" :rows="4" :aria-label="t.checks.words" data-test="check-words" />
    </FormField>
  </FormDialog>
</template>
