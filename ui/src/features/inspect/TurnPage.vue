<script setup lang="ts">
import TurnInspector from './TurnInspector.vue'

// The router keeps a page when only its id changes, and nothing of one turn may carry over to the next.
defineProps<{ id: number }>()
</script>

<template>
  <TurnInspector :id="id" :key="id" />
</template>
