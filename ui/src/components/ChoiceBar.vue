<script setup lang="ts" generic="Choice extends string">
import { ElRadioButton, ElRadioGroup } from '@/widgets/radio'

/** Each button is marked `data-test="<name>-<choice>"`. */
defineProps<{ name: string; label: string; choices: Partial<Record<Choice, string>> }>()
const chosen = defineModel<Choice>({ required: true })
</script>

<template>
  <ElRadioGroup :model-value="chosen" :aria-label="label" @update:model-value="chosen = $event as Choice">
    <ElRadioButton v-for="(text, choice) in choices" :key="choice" :value="choice" :data-test="`${name}-${choice}`">
      {{ text }}
    </ElRadioButton>
  </ElRadioGroup>
</template>
