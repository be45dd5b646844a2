<script setup lang="ts">
import type { CheckupSection } from '@/backend/protocol'
import PageSection from '@/components/PageSection.vue'
import { say } from '@/i18n'
import VerdictTag from './VerdictTag.vue'

defineProps<{ section: CheckupSection }>()
</script>

<template>
  <PageSection :title="say(section.title)" data-test="checkup-section" :data-id="section.id">
    <p v-if="section.note" class="hint">{{ say(section.note) }}</p>
    <div v-if="section.findings.length > 0" class="card rows">
      <div v-for="({ name, value, verdict, advice }, index) in section.findings" :key="index" class="finding" data-test="finding" :data-verdict="verdict">
        <span>{{ say(name) }}</span>
        <div>
          <p>{{ say(value) }}</p>
          <p v-if="advice" class="hint" data-test="advice">{{ say(advice) }}</p>
        </div>
        <VerdictTag :verdict="verdict" />
      </div>
    </div>
  </PageSection>
</template>

<style scoped>
.card > .finding {
  display: grid;
  grid-template-columns: 30% minmax(0, 1fr) auto;
  align-items: baseline;
  gap: 12px;
  padding-block: 8px;
  overflow-wrap: anywhere;
}
</style>
