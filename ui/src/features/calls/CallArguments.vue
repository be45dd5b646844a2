<script setup lang="ts">
import { computed } from 'vue'
import type { JsonValue, Misfit } from '@/backend/protocol'
import LongText from '@/components/LongText.vue'
import { t } from '@/i18n'
import { indented } from '@/lib/json'

const { value, misfits = [] } = defineProps<{ value: JsonValue; misfits?: Misfit[] }>()

const asText = (part: JsonValue) => (typeof part === 'string' && part ? part : indented(part))

/** Null when the model sent something other than named arguments. */
const given = computed(() => (typeof value === 'object' && value && !Array.isArray(value) ? new Map(Object.entries(value)) : null))

/** The argument that a misfit is in. There is none for the arguments as a whole. */
function argumentOf({ field }: Misfit) {
  if (!given.value || !field) return undefined
  return given.value.has(field) ? field : field.split('/')[0]
}

/** An argument that is wrong by its absence has a row too. */
const fields = computed(() => {
  const names = new Set([...(given.value?.keys() ?? []), ...misfits.flatMap((misfit) => argumentOf(misfit) ?? [])])
  return [...names].map((name) => ({ name, part: given.value?.get(name), wrong: misfits.filter((misfit) => argumentOf(misfit) === name) }))
})
const general = computed(() => misfits.filter((misfit) => argumentOf(misfit) === undefined))
const explain = ({ field, cause }: Misfit, name = '') => (field === name ? cause : `${field}: ${cause}`)
</script>

<template>
  <div data-test="call-arguments">
    <LongText v-if="!given" :text="asText(value)" />
    <p v-else-if="fields.length === 0" class="hint">{{ t.call.noArguments }}</p>
    <dl v-else>
      <template v-for="{ name, part, wrong } in fields" :key="name">
        <dt class="hint" :class="{ misfit: wrong.length > 0 }">{{ name }}</dt>
        <dd data-test="argument" :data-name="name">
          <LongText v-if="part !== undefined" :text="asText(part)" />
          <p v-else class="absent hint">{{ t.call.notGiven }}</p>
          <p v-for="(misfit, index) in wrong" :key="index" class="misfit" data-test="misfit" :data-field="misfit.field">{{ explain(misfit, name) }}</p>
        </dd>
      </template>
    </dl>
    <p v-for="(misfit, index) in general" :key="index" class="misfit" data-test="misfit" :data-field="misfit.field">{{ explain(misfit) }}</p>
  </div>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: fit-content(30%) minmax(0, 1fr);
  gap: 4px 12px;
}

dt,
.absent {
  padding-top: 6px;
}

.misfit {
  color: var(--bad);
  font-size: 13px;
  overflow-wrap: anywhere;
}
</style>
