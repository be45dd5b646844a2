<script setup lang="ts">
import { Close } from '@element-plus/icons-vue'
import { computed } from 'vue'
import { t } from '@/i18n'
import { ElOption, ElSelect } from '@/widgets/select'
import { ElSwitch } from '@/widgets/switch'
import { keyOf, type Entry, type Problem } from './entries'
import FormField from './FormField.vue'
import IconButton from './IconButton.vue'
import type { Field } from './schema'
import TypedInput from './TypedInput.vue'

const { field } = defineProps<{ field: Field; placeholder: string; problem?: Problem }>()
const entry = defineModel<Entry>({ required: true })

/** There is always a box to type in. */
const items = computed(() => (entry.value.length > 0 ? entry.value : ['']))
const marks = computed(() => ({ 'aria-label': field.title, 'data-test': 'field', 'data-name': field.name }))

function choose(chosen: string | string[] | undefined) {
  entry.value = [chosen ?? []].flat()
}
</script>

<template>
  <FormField :label="field.title" :hint="field.description" :required="field.required && field.kind !== 'boolean'" :problem="problem && t.form.problems[problem]">
    <div v-if="field.kind === 'boolean'">
      <ElSwitch :model-value="entry[0] === 'true'" v-bind="marks" @change="entry = [String($event)]" />
    </div>
    <ElSelect
      v-else-if="field.kind === 'choice'"
      :model-value="field.many ? entry : entry[0]"
      :multiple="field.many"
      :clearable="!field.required || field.nullable"
      :placeholder="t.form.choose"
      v-bind="marks"
      @update:model-value="choose"
    >
      <ElOption v-for="{ value, label } in field.options" :key="keyOf(value)" :value="keyOf(value)" :label="label" data-test="field-option" :data-value="value" />
    </ElSelect>
    <template v-else>
      <div v-for="(item, index) in items" :key="index" class="row">
        <TypedInput :model-value="item" :kind="field.kind" :placeholder="placeholder" v-bind="marks" @update:model-value="entry = items.with(index, $event)" />
        <IconButton v-if="field.many" :icon="Close" :label="t.form.removeItem" data-test="field-remove" @click="entry = items.toSpliced(index, 1)" />
      </div>
      <div v-if="field.many">
        <button type="button" class="link" data-test="field-add" :data-name="field.name" @click="entry = [...items, '']">{{ t.form.addItem }}</button>
      </div>
    </template>
  </FormField>
</template>
