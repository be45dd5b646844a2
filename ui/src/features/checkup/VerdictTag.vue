<script setup lang="ts">
import type { Verdict } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { t } from '@/i18n'

defineProps<{ verdict: Verdict }>()
</script>

<template>
  <ToneTag v-if="verdict !== 'info'" :tone="verdict">{{ t.checkup.verdicts[verdict] }}</ToneTag>
</template>
