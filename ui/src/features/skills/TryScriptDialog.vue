<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue'
import type { Skill } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import FormDialog from '@/components/FormDialog.vue'
import SchemaForm from '@/components/SchemaForm.vue'
import CallBlock from '@/features/calls/CallBlock.vue'
import { say, t } from '@/i18n'
import { useTrial } from './trial'

const { skill } = defineProps<{ skill: Skill }>()
const emit = defineEmits<{ close: [] }>()
const { call, busy, fault, run } = useTrial()
const form = useTemplateRef('form')
const outcome = useTemplateRef('outcome')
const chosen = ref(skill.scripts[0]?.name ?? '')
const script = computed(() => skill.scripts.find(({ name }) => name === chosen.value))
const choices = computed(() => Object.fromEntries(skill.scripts.map(({ name }) => [name, name])))

function start() {
  const values = form.value?.read()
  if (values) void run(chosen.value, values)
}

// A long form would otherwise hide the approval and the result.
watch(() => call.value?.status, () => outcome.value?.scrollIntoView({ block: 'end' }), { flush: 'post' })
</script>

<template>
  <FormDialog
    name="try"
    :title="t.skills.tryNamed(say(skill.title))"
    :action="t.skills.run"
    :dismiss="busy ? t.skills.stopAndClose : t.common.close"
    :disabled="busy || !script"
    :fault="fault"
    @submit="start"
    @close="emit('close')"
  >
    <ChoiceBar v-if="skill.scripts.length > 1" v-model="chosen" name="try-script" :label="t.skills.kinds.script" :choices="choices" :disabled="busy" />
    <template v-if="script">
      <p class="hint">{{ t.skills.runs }} <span class="code">{{ script.runs }}</span></p>
      <SchemaForm ref="form" :key="script.name" :schema="script.input_schema" />
    </template>
    <div v-if="call" ref="outcome" class="stack"><CallBlock :key="call.id" :call="call" unfolded /></div>
  </FormDialog>
</template>
