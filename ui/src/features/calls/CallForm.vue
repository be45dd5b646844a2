<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue'
import type { Form, JsonValue, ToolCall } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import SchemaForm from '@/components/SchemaForm.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { providerName } from '@/lib/calls'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'

// No field takes the focus: what is being typed for the composer must never reach a server.
const { call } = defineProps<{ call: ToolCall; form: Form }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const fields = useTemplateRef('fields')
const answered = ref(false)
const asker = computed(() => (call.provider ? providerName(call.provider) : call.name))

async function answer(values: JsonValue) {
  answered.value = await attempt(() => backend.call('fill_form', { call_id: call.id, values }))
  if (answered.value) focusComposer()
}

function send() {
  const values = fields.value?.read()
  if (values) void answer(values)
}
</script>

<template>
  <div class="stack" data-test="call-form">
    <div>
      <p class="hint" data-test="form-asker">{{ t.call.askedBy(asker) }}</p>
      <p class="message" role="alert" data-test="form-message">{{ form.message }}</p>
    </div>
    <SchemaForm ref="fields" :schema="form.schema" />
    <FaultNote v-if="fault" :fault="fault" unfolded data-test="form-fault" />
    <div class="row wrap">
      <ElButton type="primary" :disabled="busy || answered" data-test="form-send" @click="send">{{ t.chat.send }}</ElButton>
      <ElButton :disabled="busy || answered" data-test="form-decline" @click="answer(null)">{{ t.call.decline }}</ElButton>
    </div>
  </div>
</template>

<style scoped>
.message {
  max-height: 240px;
  overflow-y: auto;
  font-weight: 600;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
