<script setup lang="ts">
import { RouterLink } from 'vue-router'
import FaultNote from '@/components/FaultNote.vue'
import { t } from '@/i18n'
import { turnPage } from '@/lib/pages'
import CompareSide from './CompareSide.vue'
import { useInspection } from './inspection'

const { id } = defineProps<{ id: number; title: string }>()
const { inspection, fault, running, now, stop } = useInspection(id)
</script>

<template>
  <FaultNote v-if="fault" :fault="fault" data-test="rerun-fault" />
  <CompareSide v-else-if="inspection" :title="title" :inspection="inspection" :now="now" data-side="rerun">
    <button v-if="running" type="button" class="link" data-test="stop-rerun" @click="stop">{{ t.inspect.stop }}</button>
    <RouterLink :to="turnPage(id)" class="link" data-test="open-rerun">{{ t.rerun.details }}</RouterLink>
  </CompareSide>
  <p v-else class="hint">{{ t.common.loading }}</p>
</template>
