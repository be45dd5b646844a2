<script setup lang="ts">
import { computed, onUnmounted, ref } from 'vue'
import { formatSeconds } from '@/i18n/format'

const props = defineProps<{ since: number }>()

// Mounted only while something runs, so an idle window has no timer.
const now = ref(Date.now())
const timer = setInterval(() => (now.value = Date.now()), 1000)
onUnmounted(() => clearInterval(timer))

const seconds = computed(() => Math.floor((now.value - props.since) / 1000))
</script>

<template>
  <span class="elapsed" data-test="elapsed">{{ seconds > 0 ? formatSeconds(seconds) : '' }}</span>
</template>

<style scoped>
.elapsed {
  font-variant-numeric: tabular-nums;
  white-space: nowrap;
}
</style>
