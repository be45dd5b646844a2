<script setup lang="ts">
import { defineAsyncComponent, ref, shallowRef } from 'vue'
import type { Check, Inspection, TraceForm } from '@/backend/protocol'
import MenuItem from '@/components/MenuItem.vue'
import PopMenu from '@/components/PopMenu.vue'
import { useDesk } from '@/desk'
import SupportButton from '@/features/checkup/SupportButton.vue'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'

const CheckDialog = defineAsyncComponent(() => import('@/features/checks/CheckDialog.vue'))
const RerunDialog = defineAsyncComponent(() => import('./RerunDialog.vue'))

const ENDINGS: Record<TraceForm, string> = { json: 'json', open_telemetry: 'otlp.json' }

const { inspection } = defineProps<{ inspection: Inspection }>()
const emit = defineEmits<{ rerun: [turnId: number] }>()
const { backend, toasts, saveAs } = useDesk()
const anchor = shallowRef<HTMLElement | null>(null)
const check = shallowRef<Check | null>(null)
const rerunning = ref(false)

const draft = () => toasts.attempt(async () => (check.value = await backend.call('draft_check', { turn_id: inspection.turn.id })))

function exportAs(form: TraceForm) {
  const { id } = inspection.turn
  return toasts.attempt(() => saveAs(`deskhand-turn-${id}.${ENDINGS[form]}`, (path) => backend.call('export_turn', { turn_id: id, form, path })))
}

function openMenu({ currentTarget }: MouseEvent) {
  if (currentTarget instanceof HTMLElement) anchor.value = currentTarget
}
</script>

<template>
  <SupportButton :turn-id="inspection.turn.id" />
  <ElButton aria-haspopup="menu" :aria-expanded="anchor !== null" data-test="export" @click="openMenu">{{ t.inspect.export }}</ElButton>
  <ElButton data-test="save-check" @click="draft">{{ t.checks.save }}</ElButton>
  <ElButton type="primary" data-test="rerun" @click="rerunning = true">{{ t.rerun.open }}</ElButton>
  <PopMenu v-if="anchor" :anchor="anchor" :label="t.inspect.export" @close="anchor = null">
    <MenuItem v-for="(label, form) in t.inspect.forms" :key="form" data-test="export-as" :data-form="form" @click="exportAs(form)">{{ label }}</MenuItem>
  </PopMenu>
  <CheckDialog v-if="check" :check="check" @close="check = null" />
  <RerunDialog v-if="rerunning" :inspection="inspection" @started="emit('rerun', $event)" @close="rerunning = false" />
</template>
