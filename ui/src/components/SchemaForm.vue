<script setup lang="ts">
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import type { JsonValue } from '@/backend/protocol'
import { t } from '@/i18n'
import { entryOf, readEntry, valuesOf } from './entries'
import { fieldsOf, objectOf, type Field } from './schema'
import SchemaField from './SchemaField.vue'

/**
 * The props are read once, so that no new status undoes what is typed; another schema needs another key.
 * With `keepsSecrets`, a password that is left empty stays as it is stored.
 */
const props = defineProps<{ schema: JsonValue; initial?: JsonValue; keepsSecrets?: boolean }>()

const isKept = ({ kind }: Field) => props.keepsSecrets && kind === 'password'
const fields = fieldsOf(props.schema).map((field) => (isKept(field) ? { ...field, required: false, initial: undefined } : field))
const given = new Map(Object.entries(objectOf(props.initial)))
const rows = ref(fields.map((field) => entryOf(field, given.get(field.name) ?? field.initial)))
const readings = computed(() => fields.map((field, index) => readEntry(field, rows.value[index] ?? [])))
const root = useTemplateRef('root')
/** Half-typed text is no mistake yet, so problems show only once the values were asked for. */
const asked = ref(false)

/** The values or, while something must be corrected, null. */
function read() {
  asked.value = true
  void nextTick(() => root.value?.querySelector('[role="alert"]')?.scrollIntoView({ block: 'nearest' }))
  return valuesOf(fields, readings.value)
}

defineExpose({ read })
</script>

<template>
  <div v-if="fields.length > 0" ref="root" class="stack" data-test="schema-form">
    <SchemaField
      v-for="(field, index) in fields"
      :key="field.name"
      :model-value="rows[index] ?? []"
      :field="field"
      :placeholder="isKept(field) ? t.form.secretKept : ''"
      :problem="asked ? readings[index]?.problem : undefined"
      @update:model-value="rows[index] = $event"
    />
  </div>
</template>
