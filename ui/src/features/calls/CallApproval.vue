<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Decision, ToolCall } from '@/backend/protocol'
import FoldOut from '@/components/FoldOut.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'
import CallArguments from './CallArguments.vue'
import ChangeList from './ChangeList.vue'

// No button takes the focus: an Enter meant for the composer must never approve anything.
const { call } = defineProps<{ call: ToolCall; withArguments: boolean }>()
const { backend, toasts } = useDesk()
const answered = ref(false)
const changes = computed(() => call.question?.changes ?? [])
const decisions = computed<Decision[]>(() => {
  if (call.question?.once_only) return ['once', 'deny']
  return call.session_id === null ? ['once', 'always', 'deny'] : ['once', 'chat', 'always', 'deny']
})

async function decide(decision: Decision, click: MouseEvent) {
  // The second half of a double click may land on the next approval, as that moves into place.
  if (click.detail > 1) return
  answered.value = true
  answered.value = await toasts.attempt(() => backend.call('decide', { call_id: call.id, decision }))
  focusComposer()
}
</script>

<template>
  <div class="stack" data-test="approval">
    <p role="alert" data-test="approval-question">{{ call.question ? say(call.question.text) : t.call.question }}</p>
    <template v-if="changes.length > 0">
      <ChangeList :changes="changes" />
      <FoldOut v-if="withArguments" :label="t.call.arguments"><CallArguments :value="call.arguments" /></FoldOut>
    </template>
    <CallArguments v-else-if="withArguments" :value="call.arguments" />
    <div class="row wrap">
      <ElButton
        v-for="decision in decisions"
        :key="decision"
        :type="decision === 'once' ? 'primary' : 'default'"
        :disabled="answered"
        :data-test="`approve-${decision}`"
        @click="decide(decision, $event)"
      >
        {{ t.call.decisions[decision] }}
      </ElButton>
    </div>
  </div>
</template>

<style scoped>
p {
  font-weight: 600;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
