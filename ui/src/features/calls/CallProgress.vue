<script setup lang="ts">
import { computed } from 'vue'
import type { Progress } from '@/backend/protocol'
import { t } from '@/i18n'

const { progress } = defineProps<{ progress: Progress }>()

/** Names the part under way, which is the one after those that are done. */
const words = computed(() => t.value.call.progress(Math.min(progress.done + 1, progress.total), progress.total))
const share = computed(() => Math.min(1, progress.done / Math.max(1, progress.total)))
</script>

<template>
  <div class="row hint" data-test="call-progress">
    <span>{{ words }}</span>
    <div class="track grow" role="progressbar" :aria-label="words" :aria-valuenow="progress.done" :aria-valuemax="progress.total">
      <div class="bar" :style="{ width: `${share * 100}%` }" />
    </div>
  </div>
</template>

<style scoped>
.track {
  overflow: hidden;
  border-radius: 2px;
  background: var(--line);
}

.bar {
  height: 3px;
  background: var(--accent);
}
</style>
