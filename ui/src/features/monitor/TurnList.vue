<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { t } from '@/i18n'
import { ElSwitch } from '@/widgets/switch'
import TurnRows from './TurnRows.vue'

const route = useRoute()
const router = useRouter()

/** It is in the route, so that Back from a turn returns to the same list. */
const onlyFailed = computed({
  get: () => route.query.only === 'failed',
  set: (only) => router.replace({ query: { ...route.query, only: only ? 'failed' : undefined } }),
})
</script>

<template>
  <div class="sheet stack">
    <div><ElSwitch v-model="onlyFailed" :active-text="t.turns.onlyFailed" :aria-label="t.turns.onlyFailed" data-test="only-failed" /></div>
    <TurnRows :key="String(onlyFailed)" :only-failed="onlyFailed" />
  </div>
</template>
