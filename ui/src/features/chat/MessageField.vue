<script setup lang="ts">
import { useTemplateRef } from 'vue'
import { isComposing } from '@/lib/events'

defineOptions({ inheritAttrs: false })
const text = defineModel<string>({ required: true })
const emit = defineEmits<{ submit: [] }>()
const field = useTemplateRef('field')

function onEnter(event: KeyboardEvent) {
  if (event.defaultPrevented || event.shiftKey || isComposing(event)) return
  event.preventDefault()
  emit('submit')
}

defineExpose({ focus: () => field.value?.focus() })
</script>

<template>
  <div class="field">
    <!-- An unseen copy gives the field its height. The start of a long text is enough to fill it. -->
    <div class="copy" aria-hidden="true">{{ `${text.slice(0, 2000)} ` }}</div>
    <textarea ref="field" v-model="text" v-bind="$attrs" spellcheck="false" @keydown.enter="onEnter" />
  </div>
</template>

<style scoped>
.field {
  position: relative;
  font-size: 15px;
  line-height: 24px;
}

.copy {
  max-height: min(240px, 30vh);
  overflow: hidden;
  overflow-wrap: break-word;
  visibility: hidden;
  white-space: pre-wrap;
}

textarea {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  margin: 0;
  outline: none;
  resize: none;
}
</style>
