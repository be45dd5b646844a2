<script setup lang="ts">
import type { Diagnosis } from '@/backend/protocol'
import LongText from '@/components/LongText.vue'
import ToneTag from '@/components/ToneTag.vue'
import { say, t } from '@/i18n'
import type { Focus } from './inspection'

defineProps<{ diagnosis: Diagnosis }>()
const emit = defineEmits<{ show: [focus: Focus] }>()
</script>

<template>
  <section class="diagnosis card padded stack" data-test="diagnosis-card" :data-cause="diagnosis.cause" :data-layer="diagnosis.layer">
    <div class="row wrap">
      <h3 class="heading">{{ t.inspect.where }}</h3>
      <ToneTag tone="warning">{{ t.inspect.layers[diagnosis.layer] }}</ToneTag>
      <button v-if="diagnosis.request_id !== null || diagnosis.call_id !== null" type="button" class="link" data-test="show-record" @click="emit('show', diagnosis)">
        {{ t.inspect.showRecord }}
      </button>
    </div>
    <p>{{ say(diagnosis.sentence) }}</p>
    <dl>
      <template v-if="diagnosis.evidence">
        <dt class="evidence hint">{{ t.inspect.evidence }}</dt>
        <dd><LongText :text="diagnosis.evidence" data-test="evidence" /></dd>
      </template>
      <dt class="hint">{{ t.inspect.remedy }}</dt>
      <dd data-test="remedy">{{ say(diagnosis.remedy) }}</dd>
    </dl>
  </section>
</template>

<style scoped>
.diagnosis {
  border-color: color-mix(in srgb, var(--warning) 45%, transparent);
  background: var(--warning-soft);
  overflow-wrap: anywhere;
}

.link {
  margin-left: auto;
}

dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 8px 12px;
}

.evidence {
  padding-top: 6px;
}

dl :deep(pre) {
  max-height: 92px;
}
</style>
