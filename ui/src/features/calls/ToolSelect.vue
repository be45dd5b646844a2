<script setup lang="ts" generic="Chosen extends string | string[]">
import type { ToolInfo } from '@/backend/protocol'
import { say, t } from '@/i18n'
import { ElOption, ElSelect } from '@/widgets/select'

/** Chooses one tool by name or, for a list, several. Each option is marked `data-test="<name>-option"`. */
defineProps<{ name: string; label: string; tools: ToolInfo[] }>()
const chosen = defineModel<Chosen>({ required: true })

const nameOf = ({ name, title }: ToolInfo) => (say(title) === name ? name : `${say(title)} · ${name}`)
</script>

<template>
  <ElSelect
    :model-value="chosen"
    :multiple="Array.isArray(chosen)"
    filterable
    :placeholder="t.form.choose"
    :no-match-text="t.servers.resources.none"
    :no-data-text="t.servers.resources.none"
    :aria-label="label"
    :data-test="name"
    @update:model-value="chosen = $event"
  >
    <ElOption v-for="tool in tools" :key="tool.name" :value="tool.name" :label="nameOf(tool)" :data-test="`${name}-option`" :data-tool="tool.name" />
  </ElSelect>
</template>
