<script setup lang="ts">
import { t } from '@/i18n'

/** The slot may hold several controls, so each carries its own accessible name. */
defineProps<{ label: string; hint?: string; required?: boolean; problem?: string }>()
</script>

<template>
  <div class="stack" role="group" :aria-label="label">
    <p class="label">
      {{ label }} <span v-if="required" class="hint">{{ t.form.required }}</span>
    </p>
    <p v-if="hint" class="hint">{{ hint }}</p>
    <slot />
    <p v-if="problem" class="problem" role="alert" data-test="field-problem">{{ problem }}</p>
  </div>
</template>

<style scoped>
.stack {
  gap: 4px;
}

.label {
  font-size: 13px;
  font-weight: 600;
  overflow-wrap: anywhere;
}

.hint {
  font-weight: 400;
}

.problem {
  color: var(--bad);
  font-size: 13px;
}
</style>
