<script setup lang="ts">
import { ArrowLeft, ArrowRight } from '@element-plus/icons-vue'
import { useTemplateRef } from 'vue'
import { t } from '@/i18n'
import IconButton from './IconButton.vue'

/** `page` counts from zero. The buttons are marked `data-test="<name>-previous"` and `"<name>-next"`. */
const { pages } = defineProps<{ name: string; pages: number }>()
const page = defineModel<number>({ required: true })
const root = useTemplateRef('root')

function turn(to: number) {
  // A button that becomes disabled would drop the focus out of its dialog.
  if (to === 0 || to === pages - 1) root.value?.focus()
  page.value = to
}
</script>

<template>
  <div ref="root" class="turner row" tabindex="-1">
    <IconButton :icon="ArrowLeft" :label="t.common.previous" :disabled="page <= 0" :data-test="`${name}-previous`" @click="turn(page - 1)" />
    <span class="hint" role="status"><slot /></span>
    <IconButton :icon="ArrowRight" :label="t.common.next" :disabled="page >= pages - 1" :data-test="`${name}-next`" @click="turn(page + 1)" />
  </div>
</template>

<style scoped>
.turner {
  outline: none;
  font-variant-numeric: tabular-nums;
}

button:disabled {
  opacity: 0.35;
  pointer-events: none;
}
</style>
