<script setup lang="ts">
import { computed } from 'vue'

defineOptions({ inheritAttrs: false })
const text = defineModel<string>({ required: true })

/** Mistakes are reported by line, so the lines are numbered and never wrap. */
const numbers = computed(() => text.value.split('\n').map((_, index) => index + 1).join('\n'))

function followScroll({ target }: Event) {
  if (target instanceof HTMLElement && target.previousElementSibling) target.previousElementSibling.scrollTop = target.scrollTop
}
</script>

<template>
  <div class="field card">
    <pre aria-hidden="true">{{ numbers }}</pre>
    <textarea v-model="text" v-bind="$attrs" wrap="off" spellcheck="false" autocapitalize="off" @scroll.passive="followScroll" />
  </div>
</template>

<style scoped>
.field {
  display: flex;
  flex: 1;
  min-height: 0;
  overflow: hidden;
  border-color: var(--line-strong);
  font: 13px/20px var(--mono);
}

.field:focus-within {
  border-color: var(--accent);
}

pre {
  flex: none;
  /* The room below matches a scroll bar under the text. */
  padding: 8px 8px 32px;
  overflow: hidden;
  background: var(--sunken);
  color: var(--muted);
  font: inherit;
  text-align: end;
  user-select: none;
}

textarea {
  flex: 1;
  min-width: 0;
  margin: 0;
  padding: 8px 10px;
  outline: none;
  resize: none;
}
</style>
