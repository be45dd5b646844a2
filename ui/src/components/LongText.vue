<script setup lang="ts">
import { computed, ref } from 'vue'
import { t } from '@/i18n'

/** Laying out a megabyte at once takes seconds, so text is shown in pieces of this many characters. */
const PIECE = 10_000

const props = defineProps<{ text: string }>()
const count = ref(1)

/** Where piece `index` begins, moved past the second half of a surrogate pair. */
function boundary(index: number) {
  const at = index * PIECE
  return /[\udc00-\udfff]/.test(props.text.charAt(at)) ? at + 1 : at
}

const shown = computed(() => props.text.slice(0, boundary(count.value)))
const left = computed(() => props.text.length - shown.value.length)
</script>

<template>
  <div>
    <pre tabindex="0" data-test="long-text">{{ shown }}</pre>
    <button v-if="left > 0" type="button" class="link" data-test="show-more" @click="count++">
      {{ t.common.showMore(left) }}
    </button>
  </div>
</template>

<style scoped>
pre {
  max-height: 220px;
  padding: 6px 10px;
  overflow: auto;
  border-radius: 6px;
  background: var(--hover);
  font: 12.5px/1.6 var(--mono);
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
