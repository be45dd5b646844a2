<script setup lang="ts">
import { ref } from 'vue'
import type { Decision, ToolCall } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { focusComposer } from '@/lib/focus'
import { ElButton } from '@/widgets/button'
import CallArguments from './CallArguments.vue'

// No button takes the focus: an Enter meant for the composer must never approve anything.
const { call } = defineProps<{ call: ToolCall; withArguments: boolean }>()
const { backend, toasts } = useDesk()
const answered = ref(false)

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
    <p role="alert" data-test="approval-question">{{ call.question ? say(call.question) : t.call.question }}</p>
    <CallArguments v-if="withArguments" :value="call.arguments" />
    <div class="row wrap">
      <ElButton
        v-for="(label, decision) in t.call.decisions"
        :key="decision"
        :type="decision === 'once' ? 'primary' : 'default'"
        :disabled="answered"
        :data-test="`approve-${decision}`"
        @click="decide(decision, $event)"
      >
        {{ label }}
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
