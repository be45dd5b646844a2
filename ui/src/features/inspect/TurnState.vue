<script setup lang="ts">
import { computed } from 'vue'
import type { Turn, TurnStatus } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { t } from '@/i18n'
import type { Tone } from '@/lib/calls'

const TONES: Record<TurnStatus, Tone> = { running: 'busy', done: 'good', failed: 'bad', cancelled: 'quiet', interrupted: 'quiet' }

const { turn } = defineProps<{ turn: Turn }>()
/** It ended with an answer that did not do the work. */
const troubled = computed(() => turn.status === 'done' && turn.diagnosis !== null)
</script>

<template>
  <ToneTag :tone="troubled ? 'warning' : TONES[turn.status]" data-test="turn-state">{{ troubled ? t.turns.troubled : t.turns.statuses[turn.status] }}</ToneTag>
</template>
