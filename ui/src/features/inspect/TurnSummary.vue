<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { Inspection } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { formatMoment } from '@/i18n/format'
import { turnPage } from '@/lib/pages'
import TurnAnswer from './TurnAnswer.vue'
import TurnState from './TurnState.vue'

defineProps<{ inspection: Inspection }>()
const { titleOf } = useDesk().sessions
</script>

<template>
  <section class="card padded stack" data-test="turn-summary">
    <div>
      <div class="row">
        <h3 class="heading grow">{{ t.inspect.request }}</h3>
        <span class="hint">{{ formatMoment(inspection.turn.started_at) }}</span>
        <TurnState :turn="inspection.turn" />
      </div>
      <p class="request" tabindex="0" data-test="turn-request">{{ inspection.request }}</p>
    </div>
    <TurnAnswer :inspection="inspection" />
    <p v-if="inspection.rerun_of !== null">
      <RouterLink :to="turnPage(inspection.rerun_of, { compare: inspection.turn.id })" class="link" data-test="to-original">{{ t.rerun.toOriginal }}</RouterLink>
    </p>
    <p v-else-if="!inspection.turn.superseded && titleOf(inspection.turn.session_id) !== undefined">
      <RouterLink :to="`/chat/${inspection.turn.session_id}`" class="link" data-test="to-chat">{{ t.inspect.toChat }}</RouterLink>
    </p>
  </section>
</template>

<style scoped>
.request {
  max-height: 66px;
  overflow-y: auto;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
