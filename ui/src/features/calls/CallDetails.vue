<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue'
import type { Misfit, ToolCall } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import LongText from '@/components/LongText.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { formatDuration, formatMoment } from '@/i18n/format'
import { providerName } from '@/lib/calls'
import CallArguments from './CallArguments.vue'

/** A shorter wait before a call began is the engine's own bookkeeping, and not worth showing. */
const NOTABLE_WAIT_MS = 1000

/** The slot is given the call once its texts are whole. */
const { call } = defineProps<{ call: ToolCall; misfits?: Misfit[] }>()
const { backend, toasts } = useDesk()
const whole = shallowRef<ToolCall | null>(null)

watch(
  [() => call.status, () => call.abridged],
  async (_, __, onCleanup) => {
    let wanted = true
    onCleanup(() => (wanted = false))
    whole.value = null
    if (!call.abridged) return
    await toasts.attempt(async () => {
      const fetched = await backend.call('get_call', { call_id: call.id })
      if (wanted) whole.value = fetched
    })
  },
  { immediate: true },
)

const texts = computed(() => {
  const { result, result_for_model, log } = whole.value ?? call
  return [
    { name: 'result', title: t.value.call.result, text: result },
    { name: 'result-for-model', title: t.value.call.resultForModel, text: result_for_model },
    { name: 'log', title: call.provider?.kind === 'mcp' ? t.value.call.serverLog : t.value.call.log, text: log },
  ].flatMap(({ text, ...part }) => (text ? [{ ...part, text }] : []))
})

const facts = computed(() => {
  const { name, provider, created_at: created, started_at: started, finished_at: finished } = call
  return [
    name,
    provider && providerName(provider),
    formatMoment(created),
    started !== null && started - created >= NOTABLE_WAIT_MS && t.value.call.waited(formatDuration(started - created)),
    started !== null && finished !== null && t.value.call.took(formatDuration(finished - started)),
  ].filter(Boolean)
})
</script>

<template>
  <div class="stack" data-test="call-details">
    <FaultNote v-if="call.error" :fault="call.error" data-test="call-error" />
    <FaultNote v-if="call.fallback" :fault="call.fallback" notice data-test="call-fallback" />
    <div>
      <h3>{{ t.call.arguments }}</h3>
      <CallArguments :value="call.arguments" :misfits="misfits" />
    </div>
    <div v-for="{ name, title, text } in texts" :key="name">
      <div class="row">
        <h3 class="grow">{{ title }}</h3>
        <button v-if="whole || !call.abridged" type="button" class="link" :data-test="`copy-${name}`" @click="toasts.copy(text)">
          {{ t.common.copy }}
        </button>
      </div>
      <LongText :text="text" :data-test="`call-${name}`" />
    </div>
    <slot :whole="whole ?? (call.abridged ? null : call)" />
    <p class="hint" data-test="call-facts">{{ facts.join(' · ') }}</p>
  </div>
</template>

<style scoped>
h3 {
  margin-bottom: 4px;
  font-size: 13px;
  font-weight: 600;
}
</style>
