<script setup lang="ts">
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElOption, ElSelect } from '@/widgets/select'
import SettingRow from './SettingRow.vue'

/** `usual` describes what happens while no model is chosen, which the empty name stands for. */
const { job } = defineProps<{ job: 'document' | 'vision' | 'embedding'; chosen: string | null; names: string[]; usual: string }>()
const { status, toasts } = useDesk()

const choose = (name: string) => toasts.attempt(() => status.change({ setting: `${job}_model`, value: name || null }))
</script>

<template>
  <SettingRow :label="t.roles[job]" :hint="t.roles[`${job}Hint`]">
    <ElSelect
      class="select"
      :model-value="chosen ?? ''"
      :empty-values="[undefined]"
      :aria-label="t.roles[job]"
      :fallback-placements="['top-start']"
      :data-test="`role-${job}`"
      @change="choose"
    >
      <ElOption value="" :label="usual" :data-test="`role-${job}-usual`" />
      <ElOption v-for="name in names" :key="name" :value="name" :label="name" :data-test="`role-${job}-option`" :data-model="name" />
    </ElSelect>
  </SettingRow>
</template>

<style scoped>
.select {
  width: clamp(240px, 30vw, 320px);
}
</style>
