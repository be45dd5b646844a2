<script setup lang="ts">
import { Close } from '@element-plus/icons-vue'
import FormField from '@/components/FormField.vue'
import IconButton from '@/components/IconButton.vue'
import { t } from '@/i18n'
import { ElInput } from '@/widgets/input'
import { ElSwitch } from '@/widgets/switch'
import type { VariableRow } from './setup'

defineProps<{ label: string }>()
const rows = defineModel<VariableRow[]>({ required: true })

/** A stored secret is known only by its name, so renaming it or making it plain would lose it. */
const isKept = ({ stored, value }: VariableRow) => stored && value === ''
const add = () => (rows.value = [...rows.value, { name: '', value: '', secret: false, stored: false }])
</script>

<template>
  <FormField :label="label">
    <div v-for="(row, index) in rows" :key="index" class="row" data-test="variable" :data-name="row.name">
      <ElInput v-model="row.name" :placeholder="t.servers.form.variableName" :aria-label="t.servers.form.variableName" :disabled="isKept(row)" spellcheck="false" data-test="variable-name" />
      <ElInput
        v-model="row.value"
        :type="row.secret ? 'password' : 'text'"
        :placeholder="row.stored ? t.models.keyKept : t.servers.form.variableValue"
        :aria-label="t.servers.form.variableValue"
        spellcheck="false"
        data-test="variable-value"
      />
      <ElSwitch v-model="row.secret" class="secret" size="small" :active-text="t.servers.form.secret" :aria-label="t.servers.form.secret" :disabled="isKept(row)" data-test="variable-secret" />
      <IconButton :icon="Close" :label="t.form.removeItem" data-test="variable-remove" @click="rows = rows.toSpliced(index, 1)" />
    </div>
    <div>
      <button type="button" class="link" data-test="variable-add" @click="add">{{ t.form.addItem }}</button>
    </div>
  </FormField>
</template>

<style scoped>
.secret {
  flex: none;
}
</style>
