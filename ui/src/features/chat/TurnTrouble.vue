<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { Fault, Turn } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { say, t } from '@/i18n'
import { turnPage } from '@/lib/pages'

/** A `failure` already says what went wrong and what to do, so it stands in for the diagnosis. The slot holds its remedies. */
defineProps<{ turn: Turn; failure: Fault | null }>()
</script>

<template>
  <div :data-test="turn.diagnosis ? 'diagnosis' : undefined" :data-cause="turn.diagnosis?.cause">
    <FaultNote v-if="failure" :fault="failure" data-test="turn-fault">
      <template v-if="$slots.default || turn.diagnosis" #default>
        <slot />
        <RouterLink v-if="turn.diagnosis" :to="turnPage(turn.id)" class="link" data-test="see-why">{{ t.inspect.seeWhy }}</RouterLink>
      </template>
    </FaultNote>
    <p v-else-if="turn.diagnosis" class="sentence" role="note">
      {{ say(turn.diagnosis.sentence) }}
      <RouterLink :to="turnPage(turn.id)" class="link" data-test="see-why">{{ t.inspect.seeWhy }}</RouterLink>
    </p>
  </div>
</template>

<style scoped>
.sentence {
  padding: 10px 14px;
  border-radius: 10px;
  background: var(--warning-soft);
  overflow-wrap: anywhere;
}

.link {
  white-space: nowrap;
}
</style>
