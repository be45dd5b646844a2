<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import type { ToolCall } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import CallDetails from '@/features/calls/CallDetails.vue'
import CallDuration from '@/features/calls/CallDuration.vue'
import CallPictures from '@/features/calls/CallPictures.vue'
import CallProgress from '@/features/calls/CallProgress.vue'
import CallRequest from '@/features/calls/CallRequest.vue'
import SavedFile from '@/features/calls/SavedFile.vue'
import { say, t } from '@/i18n'
import { formatMoment, formatWhen } from '@/i18n/format'
import { hasEnded, toneOf } from '@/lib/calls'
import { turnPage } from '@/lib/pages'
import { ElButton } from '@/widgets/button'

const { call } = defineProps<{ call: ToolCall; open: boolean }>()
const emit = defineEmits<{ toggle: [id: number]; again: [call: ToolCall] }>()
const { sessions } = useDesk()
const router = useRouter()

const outcome = computed(() => {
  const words = call.error?.message ?? call.summary
  return words ? `${call.name} · ${say(words)}` : call.name
})

/** The only chats that are not listed are those of reruns. */
const inRerun = computed(() => call.session_id !== null && sessions.loaded.value && sessions.titleOf(call.session_id) === undefined)

const origin = computed(() => {
  if (inRerun.value) return t.value.rerun.one
  if (call.session_id !== null) return sessions.titleOf(call.session_id)
  return call.provider?.kind === 'caller' ? t.value.provider.caller : t.value.monitor.byHand
})

const jump = () => router.push({ path: `/chat/${call.session_id}`, query: { turn: call.turn_id, call: call.id } })
</script>

<template>
  <div class="call" :class="{ open }" data-test="call-row" :data-call="call.id" :data-tool="call.name" :data-status="call.status">
    <button type="button" class="line" :aria-expanded="open" data-test="call-toggle" @click="emit('toggle', call.id)">
      <span><ToneTag :tone="toneOf(call.status)">{{ t.call.statuses[call.status] }}</ToneTag></span>
      <span class="what">
        <span class="clip">{{ say(call.label) }}</span>
        <span class="clip hint">{{ outcome }}</span>
      </span>
      <span class="chat clip hint">{{ origin }}</span>
      <CallDuration class="end hint" :call="call" />
      <span class="end hint" :title="formatMoment(call.created_at)">{{ formatWhen(call.created_at) }}</span>
    </button>
    <div v-if="open" class="details stack">
      <CallProgress v-if="call.status === 'running' && call.progress" :progress="call.progress" />
      <SavedFile v-if="call.saved" :call="call" :saved="call.saved" />
      <CallDetails :call="call" />
      <CallPictures v-if="call.pictures > 0" :call-id="call.id" />
      <CallRequest :call="call" :with-arguments="false" />
      <div class="row wrap">
        <template v-if="call.turn_id !== null">
          <ElButton v-if="!inRerun" size="small" data-test="jump" @click="jump">{{ t.monitor.jump }}</ElButton>
          <ElButton size="small" data-test="open-turn" @click="router.push(turnPage(call.turn_id, { call: call.id }))">{{ t.inspect.open }}</ElButton>
        </template>
        <ElButton v-if="hasEnded(call)" size="small" data-test="rerun-call" @click="emit('again', call)">{{ t.trial.again }}</ElButton>
      </div>
    </div>
  </div>
</template>

<style scoped>
.call {
  border-top: 1px solid var(--line);
}

.line {
  display: grid;
  grid-template-columns: var(--columns);
  align-items: center;
  gap: 10px;
  width: 100%;
  padding: 8px 14px;
}

.line:hover,
.open {
  background: var(--sunken);
}

.what {
  display: grid;
}

.end {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}

.details {
  padding: 6px 14px 14px;
}
</style>
