<script setup lang="ts">
import { watch } from 'vue'
import { COMPLETION_LIST_ID, completionId, type Completer, type Completion } from './completion'

const { choices, active } = defineProps<{ completer?: Completer; choices: Completion[]; active: number }>()
const emit = defineEmits<{ choose: [choice: Completion] }>()

const reveal = () => document.getElementById(completionId(active))?.scrollIntoView({ block: 'nearest' })
watch([() => choices, () => active], reveal, { flush: 'post' })
</script>

<template>
  <!-- A press of the mouse must leave the focus, and so the caret, in the field. -->
  <ul v-if="completer && choices.length > 0" :id="COMPLETION_LIST_ID" class="card" role="listbox" :aria-label="completer.label()" @mousedown.prevent>
    <li
      v-for="(choice, index) in choices"
      :id="completionId(index)"
      :key="choice.key"
      class="row"
      role="option"
      :aria-selected="index === active"
      :title="`${choice.label}\n${choice.note}`"
      :data-test="completer.name"
      :data-key="choice.key"
      @click="emit('choose', choice)"
    >
      <component :is="choice.icon" class="icon" aria-hidden="true" />
      <span class="clip">{{ choice.label }}</span>
      <span class="hint grow clip">{{ choice.note }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  position: absolute;
  z-index: 10;
  inset: auto 0 calc(100% + 6px);
  max-height: min(270px, 35vh);
  padding: 4px;
  overflow-y: auto;
  box-shadow: var(--shadow);
  cursor: pointer;
}

li {
  padding: 6px 10px;
  border-radius: 6px;
}

li:hover {
  background: var(--hover);
}

li[aria-selected='true'] {
  background: var(--accent-soft);
}

.icon {
  color: var(--muted);
}
</style>
