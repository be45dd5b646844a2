<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import type { JsonValue } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import SchemaForm from '@/components/SchemaForm.vue'
import { t } from '@/i18n'
import CallBlock from './CallBlock.vue'
import { useTrial } from './trial'

/** Runs `tool` with the values of a form, and shows its call. The slot, which is told while it runs, chooses the tool. */
const { tool } = defineProps<{ name: string; title: string; tool?: { name: string; input_schema: JsonValue }; initial?: JsonValue }>()
const emit = defineEmits<{ close: [] }>()
const { call, busy, fault, run } = useTrial()
const form = useTemplateRef('form')
const outcome = useTemplateRef('outcome')

function start() {
  const values = form.value?.read()
  if (tool && values) void run(tool.name, values)
}

// A long form would otherwise hide the approval and the result.
watch(() => call.value?.status, () => outcome.value?.scrollIntoView({ block: 'end' }), { flush: 'post' })
</script>

<template>
  <FormDialog
    :name="name"
    :title="title"
    :action="t.skills.run"
    :dismiss="busy ? t.skills.stopAndClose : t.common.close"
    :disabled="busy || !tool"
    :fault="fault"
    @submit="start"
    @close="emit('close')"
  >
    <slot :busy="busy" />
    <SchemaForm v-if="tool" ref="form" :key="tool.name" :schema="tool.input_schema" :initial="initial" />
    <div v-if="call" ref="outcome" class="stack"><CallBlock :key="call.id" :call="call" unfolded /></div>
  </FormDialog>
</template>
