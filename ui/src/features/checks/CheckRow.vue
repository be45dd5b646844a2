<script setup lang="ts">
import { Delete, EditPen } from '@element-plus/icons-vue'
import { computed, defineAsyncComponent, ref } from 'vue'
import { RouterLink } from 'vue-router'
import type { Check } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { formatMoment, formatWhen } from '@/i18n/format'
import { turnPage } from '@/lib/pages'
import { ElButton } from '@/widgets/button'

const CheckDialog = defineAsyncComponent(() => import('./CheckDialog.vue'))
const ConfirmDialog = defineAsyncComponent(() => import('@/components/ConfirmDialog.vue'))

const TONES = { passed: 'good', failed: 'bad', unrun: 'quiet' } as const

const { check } = defineProps<{ check: Check; busy: boolean }>()
const emit = defineEmits<{ run: [] }>()
const { backend } = useDesk()
const dialog = ref<'edit' | 'remove' | null>(null)

const outcome = computed(() => {
  if (!check.last) return 'unrun'
  return check.last.problems.length > 0 ? 'failed' : 'passed'
})

const needs = computed(() => {
  const { needsTools, needsWords } = t.value.checks
  return [check.tools.length > 0 && needsTools(check.tools), check.words.length > 0 && needsWords(check.words)].filter(Boolean)
})

const remove = () => backend.call('delete_check', { turn_id: check.turn_id })
</script>

<template>
  <div class="stack" data-test="check" :data-turn="check.turn_id" :data-outcome="outcome">
    <div class="row">
      <ToneTag :tone="TONES[outcome]">{{ t.checks.outcomes[outcome] }}</ToneTag>
      <span class="grow clip"><RouterLink :to="turnPage(check.turn_id)" class="name" data-test="check-turn">{{ check.name }}</RouterLink></span>
      <template v-if="check.last">
        <span class="hint" :title="formatMoment(check.last.at)">{{ formatWhen(check.last.at) }}</span>
        <RouterLink :to="turnPage(check.turn_id, { compare: check.last.turn_id })" class="link" data-test="check-rerun">{{ t.checks.seeRerun }}</RouterLink>
      </template>
      <ElButton size="small" :disabled="busy" data-test="run-check" @click="emit('run')">{{ t.checks.run }}</ElButton>
      <IconButton :icon="EditPen" :label="t.common.editNamed(check.name)" data-test="edit-check" @click="dialog = 'edit'" />
      <IconButton :icon="Delete" :label="t.common.removeNamed(check.name)" data-test="delete-check" @click="dialog = 'remove'" />
    </div>
    <p v-if="needs.length > 0" class="hint">{{ needs.join(' · ') }}</p>
    <p v-for="(problem, index) in check.last?.problems" :key="index" class="problem" data-test="check-problem">{{ say(problem) }}</p>
    <CheckDialog v-if="dialog === 'edit'" :check="check" @close="dialog = null" />
    <ConfirmDialog v-if="dialog === 'remove'" :title="t.common.removeNamed(check.name)" :text="t.checks.removeWarning" :action="t.common.remove" :run="remove" @close="dialog = null" />
  </div>
</template>

<style scoped>
.stack {
  gap: 4px;
}

.name:hover {
  text-decoration: underline;
}

.problem {
  color: var(--bad);
  font-size: 13px;
  overflow-wrap: anywhere;
}
</style>
