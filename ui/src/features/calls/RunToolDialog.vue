<script setup lang="ts">
import { computed, ref } from 'vue'
import type { ToolCall } from '@/backend/protocol'
import { t } from '@/i18n'
import ToolSelect from './ToolSelect.vue'
import { useTools } from './tools'
import TrialDialog from './TrialDialog.vue'

/** The form starts with the tool and the arguments of an `earlier` call. */
const { earlier } = defineProps<{ earlier?: ToolCall }>()
const emit = defineEmits<{ close: [] }>()
const { tools } = useTools()
const chosen = ref(earlier?.name ?? '')
const tool = computed(() => tools.value.find(({ name }) => name === chosen.value))
</script>

<template>
  <TrialDialog v-slot="{ busy }" name="trial" :title="t.trial.title" :tool="tool" :initial="earlier?.arguments" @close="emit('close')">
    <p class="hint">{{ t.trial.warning }}</p>
    <ToolSelect v-model="chosen" name="trial-tool" :label="t.monitor.tool" :tools="tools" :disabled="busy" />
    <p v-if="tool" class="hint">{{ tool.description }}</p>
    <p v-else-if="chosen && tools.length > 0" class="caution" data-test="tool-gone">{{ t.trial.gone(chosen) }}</p>
  </TrialDialog>
</template>
