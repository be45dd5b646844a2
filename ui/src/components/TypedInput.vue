<script setup lang="ts">
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElInput } from '@/widgets/input'
import type { TypedKind } from './schema'

const TYPES: Partial<Record<TypedKind, string>> = { long: 'textarea', json: 'textarea', password: 'password', date: 'date' }

defineOptions({ inheritAttrs: false })
const { kind } = defineProps<{ kind: TypedKind }>()
const text = defineModel<string>({ required: true })
const { backend, toasts } = useDesk()

async function pick() {
  const path = await backend.native(kind === 'directory' ? { action: 'pick_folder' } : { action: 'pick_file', extensions: [] })
  if (path) text.value = path
}
</script>

<template>
  <div class="row grow">
    <ElInput v-model="text" :class="{ code: kind === 'json' }" :type="TYPES[kind] ?? 'text'" :rows="3" spellcheck="false" v-bind="$attrs" />
    <ElButton v-if="kind === 'directory' || kind === 'file'" data-test="field-pick" @click="toasts.attempt(pick)">{{ t.form.browse }}</ElButton>
  </div>
</template>
