<script setup lang="ts">
import type { RequestSummary, Seen } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import FoldOut from '@/components/FoldOut.vue'
import LongText from '@/components/LongText.vue'
import { t } from '@/i18n'
import { indented } from '@/lib/json'
import RepairDiff from './RepairDiff.vue'

defineProps<{ seen: Seen; request: RequestSummary }>()
</script>

<template>
  <section class="card padded stack">
    <div class="row">
      <h2 class="heading grow">{{ t.seen.reply }}</h2>
      <span class="hint clip">{{ request.model }}</span>
    </div>
    <FaultNote v-if="seen.error" :fault="seen.error" unfolded data-test="seen-error" />
    <FoldOut v-if="seen.thinking.trim()" :label="t.chat.thinking" data-test="seen-thinking"><LongText :text="seen.thinking" /></FoldOut>
    <LongText v-if="seen.raw" :text="seen.raw" data-test="seen-raw" />
    <p v-else class="hint">{{ request.status === 'running' ? t.inspect.noAnswerYet : t.seen.noReply }}</p>
    <template v-if="seen.repairs.length > 0">
      <h3 class="heading">{{ t.seen.repairs }}</h3>
      <RepairDiff v-for="(repair, index) in seen.repairs" :key="index" :repair="repair" />
    </template>
    <template v-if="seen.calls.length > 0">
      <h3 class="heading">{{ t.seen.calls }}</h3>
      <LongText v-for="(call, index) in seen.calls" :key="index" :text="indented(call)" data-test="seen-call" />
    </template>
  </section>
</template>
