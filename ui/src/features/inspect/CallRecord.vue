<script setup lang="ts">
import { defineAsyncComponent, ref } from 'vue'
import type { ToolCall } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import LongText from '@/components/LongText.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import CallDetails from '@/features/calls/CallDetails.vue'
import CallPictures from '@/features/calls/CallPictures.vue'
import CallProgress from '@/features/calls/CallProgress.vue'
import { say, t } from '@/i18n'
import { formatMoment } from '@/i18n/format'
import { hasEnded, toneOf } from '@/lib/calls'
import { useFetched } from '@/lib/fetched'
import { ElButton } from '@/widgets/button'
import CutText from './CutText.vue'

const RunToolDialog = defineAsyncComponent(() => import('@/features/calls/RunToolDialog.vue'))

const { call } = defineProps<{ call: ToolCall }>()
const { backend } = useDesk()
const { reply: evidence, fault } = useFetched(() => call.status, () => backend.call('get_evidence', { call_id: call.id }))
const trying = ref(false)
</script>

<template>
  <section class="card padded stack" data-test="call-record" :data-call="call.id" :data-tool="call.name" :data-status="call.status">
    <div class="row">
      <ToneTag :tone="toneOf(call.status)">{{ t.call.statuses[call.status] }}</ToneTag>
      <h2 class="heading grow clip">{{ say(call.label) }}</h2>
      <ElButton v-if="hasEnded(call)" size="small" data-test="rerun-call" @click="trying = true">{{ t.trial.again }}</ElButton>
    </div>
    <CallProgress v-if="call.status === 'running' && call.progress" :progress="call.progress" />
    <FaultNote v-if="fault" :fault="fault" data-test="evidence-fault" />
    <div class="pair">
      <CallDetails v-slot="{ whole }" :call="call" :misfits="evidence?.misfits">
        <CutText v-if="whole?.result && whole.result_for_model !== null" :whole="whole.result" :shortened="whole.result_for_model" />
        <CallPictures v-if="call.pictures > 0" :call-id="call.id" />
      </CallDetails>
      <div v-if="evidence && evidence.messages.length > 0" class="stack">
        <h3 class="heading">{{ t.inspect.messages }}</h3>
        <div v-for="({ sent, at, text }, index) in evidence.messages" :key="index" data-test="mcp-message" :data-sent="sent">
          <p class="hint">{{ sent ? t.inspect.sent : t.inspect.received }} · {{ formatMoment(at) }}</p>
          <LongText :text="text" />
        </div>
      </div>
    </div>
    <RunToolDialog v-if="trying" :earlier="call" @close="trying = false" />
  </section>
</template>
