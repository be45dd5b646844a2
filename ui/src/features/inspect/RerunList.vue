<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue'
import type { Inspection } from '@/backend/protocol'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import CompareSide from './CompareSide.vue'
import RerunSide from './RerunSide.vue'

/** A turn's reruns, and the chosen one beside it. */
const { original } = defineProps<{ original: Inspection; now: number }>()
const chosen = defineModel<number | null>({ required: true })
const root = useTemplateRef('root')

/** A rerun that has just started may not be listed yet. */
const reruns = computed(() => [...new Set([...original.reruns, chosen.value ?? []].flat())])

watch([chosen, root], () => chosen.value !== null && root.value?.scrollIntoView({ block: 'start' }), { flush: 'post' })
</script>

<template>
  <section ref="root" class="reruns stack">
    <div class="row wrap" role="group" :aria-label="t.rerun.compare">
      <h2 class="heading">{{ t.rerun.compare }}</h2>
      <ElButton
        v-for="(id, index) in reruns"
        :key="id"
        size="small"
        :type="id === chosen ? 'primary' : 'default'"
        :aria-pressed="id === chosen"
        data-test="rerun-choice"
        :data-turn="id"
        @click="chosen = id === chosen ? null : id"
      >
        {{ t.rerun.numbered(index + 1) }}
      </ElButton>
    </div>
    <div v-if="chosen !== null" class="sides pair" data-test="compare">
      <CompareSide :title="t.rerun.original" :inspection="original" :now="now" data-side="original" />
      <RerunSide :id="chosen" :key="chosen" :title="t.rerun.numbered(reruns.indexOf(chosen) + 1)" />
    </div>
  </section>
</template>

<style scoped>
.reruns {
  scroll-margin-top: 16px;
}

.sides {
  padding-bottom: 14px;
  border-bottom: 1px solid var(--line);
}
</style>
