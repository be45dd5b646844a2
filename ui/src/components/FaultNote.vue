<script setup lang="ts">
import { InfoFilled, WarningFilled } from '@element-plus/icons-vue'
import type { Fault } from '@/backend/protocol'
import { say, t } from '@/i18n'
import FoldOut from './FoldOut.vue'
import LongText from './LongText.vue'

/** A `notice` is something to know that stopped nothing. The slot holds the remedies. */
defineProps<{ fault: Fault; notice?: boolean; unfolded?: boolean }>()
</script>

<template>
  <div class="fault" :class="{ notice }" :role="notice ? 'note' : 'alert'" data-test="fault" :data-code="fault.code">
    <component :is="notice ? InfoFilled : WarningFilled" class="icon" aria-hidden="true" />
    <div class="stack grow">
      <p>{{ say(fault.message) }}</p>
      <FoldOut v-if="fault.detail" :label="t.common.details" :unfolded="unfolded"><LongText :text="fault.detail" /></FoldOut>
      <div v-if="$slots.default" class="row wrap"><slot /></div>
    </div>
  </div>
</template>

<style scoped>
.fault {
  display: flex;
  gap: 10px;
  padding: 10px 14px;
  border-radius: 10px;
  background: var(--bad-soft);
  font-size: 14px;
  overflow-wrap: anywhere;
  text-align: start;
}

.stack {
  gap: 6px;
}

.icon {
  margin-top: 3px;
  color: var(--bad);
}

.notice {
  background: var(--warning-soft);
}

.notice > .icon {
  color: var(--warning);
}
</style>
