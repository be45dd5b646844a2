<script setup lang="ts">
import { onMounted, useTemplateRef } from 'vue'
import type { Fault } from '@/backend/protocol'
import { t } from '@/i18n'
import { isComposing } from '@/lib/events'
import { ElButton } from '@/widgets/button'
import { ElDialog } from '@/widgets/dialog'
import FaultNote from './FaultNote.vue'

/**
 * A dialog that only its owner closes, and never for a click outside it. `action` is the label of
 * its main button. Its parts are marked `data-test="<name>-submit"`, `-cancel` and `-fault`.
 */
const props = defineProps<{ title: string; name: string; action?: string; dismiss?: string; disabled?: boolean; fault?: Fault | null; wide?: boolean }>()
const emit = defineEmits<{ submit: []; close: [] }>()
const body = useTemplateRef('body')

function submit() {
  if (props.action && !props.disabled) emit('submit')
}

/** An Escape that ends a composition must not reach the dialog. */
function onKeydown(event: KeyboardEvent) {
  if (isComposing(event)) event.stopPropagation()
}

// The dialog first takes the focus for itself.
onMounted(() => requestAnimationFrame(() => body.value?.querySelector<HTMLElement>('[data-first]')?.focus()))
</script>

<template>
  <ElDialog
    model-value
    :title="title"
    :width="`min(${wide ? 860 : 580}px, 92vw)`"
    :show-close="false"
    :close-on-click-modal="false"
    :before-close="() => emit('close')"
    align-center
    append-to-body
  >
    <form class="frame" novalidate :data-test="name" @submit.prevent="submit" @keydown="onKeydown">
      <div ref="body" class="body stack"><slot /></div>
      <FaultNote v-if="fault" class="failure" :fault="fault" unfolded :data-test="`${name}-fault`" />
      <div class="buttons row wrap">
        <ElButton :data-test="`${name}-cancel`" @click="emit('close')">{{ dismiss ?? t.common.cancel }}</ElButton>
        <slot name="actions" />
        <ElButton v-if="action" type="primary" native-type="submit" :disabled="disabled" :data-test="`${name}-submit`">{{ action }}</ElButton>
      </div>
    </form>
  </ElDialog>
</template>

<style scoped>
.frame {
  display: flex;
  flex-direction: column;
  gap: 12px;
  max-height: calc(100vh - 110px);
}

.body {
  /* The sides leave room for focus rings, which scrolling would cut off. */
  margin-inline: -4px;
  padding: 2px 4px;
  overflow-y: auto;
  overflow-wrap: anywhere;
}

.failure {
  flex: none;
  max-height: 30vh;
  overflow-y: auto;
}

.buttons {
  justify-content: end;
}

.buttons > :deep(.el-button) {
  margin-left: 0;
}
</style>
