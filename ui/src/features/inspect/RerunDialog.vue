<script setup lang="ts">
import { computed, reactive } from 'vue'
import type { Inspection, RerunSetup } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import { useDesk } from '@/desk'
import { useTools } from '@/features/calls/tools'
import ToolSelect from '@/features/calls/ToolSelect.vue'
import ModelSelect from '@/features/models/ModelSelect.vue'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { ElButton } from '@/widgets/button'
import { ElInput } from '@/widgets/input'
import { ElSwitch } from '@/widgets/switch'
import LiveSwitch from './LiveSwitch.vue'

const GUIDED = { auto: null, on: true, off: false }

const { inspection } = defineProps<{ inspection: Inspection }>()
const emit = defineEmits<{ started: [turnId: number]; close: [] }>()
const { backend } = useDesk()
const { tools } = useTools()
const { busy, fault, attempt } = useAttempt()

// A rerun of a rerun starts from its setup, but running the tools is chosen afresh each time.
const earlier = inspection.setup
const form = reactive({
  model: earlier?.model ?? '',
  request: inspection.request,
  instructions: earlier?.instructions ?? '',
  choosesTools: Boolean(earlier?.tools),
  tools: [...(earlier?.tools ?? inspection.tools)],
  guided: (['on', 'off'] as const).find((name) => GUIDED[name] === earlier?.guided) ?? ('auto' as keyof typeof GUIDED),
  live: false,
})
/** A request that was only files has no words, and may stay so. */
const emptied = computed(() => !form.request.trim() && form.request !== inspection.request)

async function start() {
  const setup: RerunSetup = {
    model: form.model || null,
    request: form.request === inspection.request ? null : form.request,
    instructions: form.instructions.trim() || null,
    tools: form.choosesTools ? [...form.tools] : null,
    guided: GUIDED[form.guided],
    live: form.live,
  }
  const run = async () => emit('started', (await backend.call('rerun', { turn_id: inspection.turn.id, setup })).id)
  if (await attempt(run)) emit('close')
}
</script>

<template>
  <FormDialog name="rerun-form" :title="t.rerun.title" :fault="fault" @close="emit('close')">
    <p class="hint">{{ t.rerun.intro }}</p>
    <FormField :label="t.rerun.model"><ModelSelect v-model="form.model" /></FormField>
    <FormField :label="t.inspect.request" :problem="emptied ? t.form.problems.required : undefined">
      <ElInput v-model="form.request" type="textarea" :rows="2" :aria-label="t.inspect.request" data-first data-test="rerun-request" />
    </FormField>
    <FormField :label="t.rerun.instructions">
      <ElInput v-model="form.instructions" type="textarea" :rows="2" :placeholder="t.rerun.instructionsHint" :aria-label="t.rerun.instructions" data-test="rerun-instructions" />
    </FormField>
    <FormField :label="t.rerun.guided"><ChoiceBar v-model="form.guided" name="guided" :label="t.rerun.guided" :choices="t.rerun.guidance" /></FormField>
    <FormField :label="t.rerun.tools">
      <div><ElSwitch v-model="form.choosesTools" :active-text="t.rerun.chooseTools" :aria-label="t.rerun.chooseTools" data-test="choose-tools" /></div>
      <ToolSelect v-if="form.choosesTools" v-model="form.tools" name="rerun-tools" :label="t.rerun.tools" :tools="tools" />
      <LiveSwitch v-model="form.live" />
    </FormField>
    <template #actions>
      <ElButton type="primary" :disabled="busy || emptied" data-test="start-rerun" @click="start">{{ t.rerun.start }}</ElButton>
    </template>
  </FormDialog>
</template>
