<script setup lang="ts">
import { computed } from 'vue'
import type { Filling } from '@/backend/protocol'
import { colour } from '@/features/query/drawing'
import { t } from '@/i18n'
import { formatAmount } from '@/i18n/format'

const PARTS = ['instructions', 'tools', 'history', 'request', 'results'] as const

const { filling } = defineProps<{ filling: Filling }>()
const used = computed(() => PARTS.reduce((sum, part) => sum + filling[part], 0))
const parts = computed(() =>
  PARTS.map((name, index) => ({
    name,
    tokens: filling[name],
    background: colour(index),
    width: `${(100 * filling[name]) / Math.max(filling.context, used.value)}%`,
  })).filter(({ tokens }) => tokens > 0),
)
</script>

<template>
  <div v-if="used > 0" class="stack" data-test="filling">
    <div class="row hint">
      <span class="grow">{{ t.seen.filling }}</span>
      <span v-if="filling.context > 0">{{ t.seen.used(formatAmount(used), formatAmount(filling.context)) }}</span>
    </div>
    <div class="track" aria-hidden="true">
      <div v-for="{ name, background, width } in parts" :key="name" :style="{ background, width }" data-test="filling-part" :data-part="name" />
    </div>
    <div class="keys row wrap hint">
      <span v-for="{ name, tokens, background } in parts" :key="name">
        <span class="swatch" :style="{ background }" /> {{ t.seen.parts[name] }} {{ formatAmount(tokens) }}
      </span>
    </div>
    <p v-if="filling.context > 0 && used > filling.context" class="caution">{{ t.seen.overflows }}</p>
    <p v-if="filling.exchanges_left_out > 0" class="caution">{{ t.seen.leftOutExchanges(filling.exchanges_left_out) }}</p>
  </div>
</template>

<style scoped>
.stack {
  gap: 4px;
}

.track {
  display: flex;
  height: 12px;
  overflow: hidden;
  border-radius: 4px;
  background: var(--hover);
}

.track div {
  min-width: 2px;
}

.keys {
  gap: 0 14px;
}

.swatch {
  display: inline-block;
  width: 9px;
  height: 9px;
  border-radius: 2px;
}
</style>
