<script setup lang="ts">
import { useTemplateRef } from 'vue'
import type { McpPrompt } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import { fieldsOf } from '@/components/schema'
import SchemaForm from '@/components/SchemaForm.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'

/** A prompt that has no arguments is fetched at once, and shows a dialog only if that fails. */
const { server, prompt } = defineProps<{ server: string; prompt: McpPrompt }>()
const emit = defineEmits<{ text: [text: string]; close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const form = useTemplateRef('form')
const asks = fieldsOf(prompt.form).length > 0

function fetchText() {
  const values = asks ? form.value?.read() : {}
  if (values) void attempt(async () => emit('text', await backend.call('get_prompt', { server, name: prompt.name, values })))
}

if (!asks) fetchText()
</script>

<template>
  <FormDialog v-if="asks || fault" name="prompt" :title="`/${server}:${prompt.name}`" :action="t.servers.usePrompt" :disabled="busy" :fault="fault" @submit="fetchText" @close="emit('close')">
    <p v-if="prompt.description" class="hint">{{ prompt.description }}</p>
    <SchemaForm ref="form" :schema="prompt.form" />
  </FormDialog>
</template>
