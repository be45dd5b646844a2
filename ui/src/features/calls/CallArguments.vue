<script setup lang="ts">
import { computed } from 'vue'
import type { JsonValue } from '@/backend/protocol'
import LongText from '@/components/LongText.vue'
import { t } from '@/i18n'

const { value } = defineProps<{ value: JsonValue }>()

const asText = (part: JsonValue) => (typeof part === 'string' && part ? part : JSON.stringify(part, null, 2))

/** Null when the model sent something other than named arguments. */
const fields = computed(() => (typeof value === 'object' && value && !Array.isArray(value) ? Object.entries(value) : null))
</script>

<template>
  <div data-test="call-arguments">
    <LongText v-if="!fields" :text="asText(value)" />
    <p v-else-if="fields.length === 0" class="hint">{{ t.call.noArguments }}</p>
    <dl v-else>
      <template v-for="[name, part] in fields" :key="name">
        <dt class="hint">{{ name }}</dt>
        <dd><LongText :text="asText(part)" /></dd>
      </template>
    </dl>
  </div>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: fit-content(30%) minmax(0, 1fr);
  gap: 4px 12px;
}

dt {
  padding-top: 6px;
}
</style>
