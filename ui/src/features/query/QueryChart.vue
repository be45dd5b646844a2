<script setup lang="ts">
import { computed, onMounted, ref, useTemplateRef } from 'vue'
import type { Chart, QueryResult } from '@/backend/protocol'
import { t } from '@/i18n'
import { onWindow } from '@/lib/events'
import { drawChart } from './chart'
import { FONT_SIZE } from './scale'

const USUAL_WIDTH = 700
const SCROLL_BAR = 12

const { kind, query } = defineProps<{ kind: Chart; query: QueryResult }>()
const frame = useTemplateRef('frame')
const svg = useTemplateRef<SVGSVGElement>('svg')
const width = ref(USUAL_WIDTH)
const drawing = computed(() => drawChart(kind, query, width.value))

// The chart is laid out again and not scaled, so its text keeps its size in a narrow window.
function measure() {
  if (frame.value?.offsetWidth) width.value = frame.value.offsetWidth - SCROLL_BAR
}

onMounted(measure)
onWindow('resize', measure)
defineExpose({ svg })
</script>

<template>
  <div ref="frame" class="frame" tabindex="0" data-test="query-chart" :data-kind="kind">
    <svg
      ref="svg"
      :width="width"
      :height="drawing.height"
      :viewBox="`0 0 ${width} ${drawing.height}`"
      :font-size="FONT_SIZE"
      role="img"
      :aria-label="`${t.query.views[kind]}: ${query.table.columns.join(', ')}`"
    >
      <g v-for="({ tag, attributes, text, tip }, index) in drawing.shapes" :key="index">
        <title v-if="tip">{{ tip }}</title>
        <component :is="tag" v-bind="attributes">{{ text }}</component>
      </g>
    </svg>
  </div>
</template>

<style scoped>
.frame {
  max-height: 420px;
  overflow: hidden auto;
}

svg {
  display: block;
}
</style>
