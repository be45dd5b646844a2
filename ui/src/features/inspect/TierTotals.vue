<script setup lang="ts">
import type { TierTokens } from '@/backend/protocol'
import { t } from '@/i18n'
import { formatAmount } from '@/i18n/format'

defineProps<{ tiers: TierTokens[] }>()
</script>

<template>
  <div v-if="tiers.some((tier) => tier.is_stronger)" class="totals row wrap" data-test="tier-tokens">
    <h4 class="heading">{{ t.rerun.tokens }}</h4>
    <p v-for="{ is_stronger, requests, read, written } in tiers" :key="String(is_stronger)" data-test="tier-total" :data-stronger="is_stronger">
      {{ is_stronger ? t.stronger.name : t.stronger.local }}
      <span class="hint">{{ t.rerun.usage(formatAmount(read), formatAmount(written)) }} · {{ t.stronger.requests(requests) }}</span>
    </p>
  </div>
</template>

<style scoped>
.totals {
  gap: 4px 24px;
  padding: 8px 16px;
  border-top: 1px solid var(--line);
  font-size: 13px;
}

.hint {
  margin-left: 4px;
}
</style>
