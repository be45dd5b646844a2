<script setup lang="ts">
import { splitMatches } from './names'

defineProps<{ text: string; search: string }>()
</script>

<template>
  <span>
    <template v-for="(part, index) in splitMatches(text, search)" :key="index">
      <mark v-if="index % 2">{{ part }}</mark>
      <template v-else>{{ part }}</template>
    </template>
  </span>
</template>

<style scoped>
mark {
  background: none;
  color: var(--accent);
  font-weight: 600;
}
</style>
