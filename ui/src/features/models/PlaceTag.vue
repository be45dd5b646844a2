<script setup lang="ts">
import type { Whereabouts } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { t } from '@/i18n'
import type { Tone } from '@/lib/calls'

const TONES: Record<Whereabouts, Tone> = { this_pc: 'good', intranet: 'busy', outside: 'warning' }

defineProps<{ place: Whereabouts }>()
</script>

<template>
  <ToneTag :tone="TONES[place]">{{ t.stronger.places[place] }}</ToneTag>
</template>
