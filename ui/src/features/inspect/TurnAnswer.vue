<script setup lang="ts">
import type { Inspection } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import MarkdownText from '@/features/markdown/MarkdownText.vue'
import { t } from '@/i18n'

/** A diagnosis is shown by the owner, and then stands in for the turn's error. */
defineProps<{ inspection: Inspection }>()
</script>

<template>
  <div>
    <h3 class="heading">{{ t.inspect.answer }}</h3>
    <div v-if="inspection.answer.trim()" class="answer" tabindex="0" data-test="turn-answer"><MarkdownText :text="inspection.answer" /></div>
    <p v-else class="hint">{{ inspection.turn.status === 'running' ? t.inspect.noAnswerYet : t.inspect.noAnswer }}</p>
  </div>
  <FaultNote v-if="inspection.turn.error && inspection.turn.status === 'failed' && !inspection.turn.diagnosis" :fault="inspection.turn.error" data-test="turn-fault" />
</template>

<style scoped>
.answer {
  max-height: 132px;
  overflow-y: auto;
}
</style>
