<script setup lang="ts">
import { InfoFilled, WarningFilled } from '@element-plus/icons-vue'
import { computed } from 'vue'
import { RouterLink } from 'vue-router'
import type { Fault } from '@/backend/protocol'
import { say, t } from '@/i18n'
import { ROLES_PAGE } from '@/lib/pages'
import FoldOut from './FoldOut.vue'
import LongText from './LongText.vue'

/** A `notice` is something to know that stopped nothing. The slot holds the remedies. */
const { fault } = defineProps<{ fault: Fault; notice?: boolean; unfolded?: boolean }>()
const needsModel = computed(() => fault.code === 'no_vision_model')
</script>

<template>
  <div class="fault" :class="{ notice }" :role="notice ? 'note' : 'alert'" data-test="fault" :data-code="fault.code">
    <component :is="notice ? InfoFilled : WarningFilled" class="icon" aria-hidden="true" />
    <div class="stack grow">
      <p>{{ say(fault.message) }}</p>
      <FoldOut v-if="fault.detail" :label="t.common.details" :unfolded="unfolded"><LongText :text="fault.detail" /></FoldOut>
      <div v-if="$slots.default || needsModel" class="row wrap">
        <slot />
        <RouterLink v-if="needsModel" :to="ROLES_PAGE" class="link" data-test="to-settings">{{ t.common.openSettings }}</RouterLink>
      </div>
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
