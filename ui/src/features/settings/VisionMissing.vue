<script setup lang="ts">
import { ref } from 'vue'
import type { Suggestion } from '@/backend/protocol'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { useDownload } from '@/features/models/download'
import JobState from '@/features/models/JobState.vue'
import ModelSources from '@/features/models/ModelSources.vue'
import { t } from '@/i18n'
import { formatBytes } from '@/i18n/format'
import { ElButton } from '@/widgets/button'

const { suggestion } = defineProps<{ suggestion: Suggestion }>()
const { jobs } = useDesk()
const download = useDownload()
/** A download that began elsewhere is shown there. */
const begunHere = ref(false)

async function begin() {
  begunHere.value = true
  await download(suggestion.name, suggestion.title)
  begunHere.value = jobs.faults.has('download')
}
</script>

<template>
  <div class="missing stack" data-test="vision-missing" :data-model="suggestion.name">
    <p>{{ t.roles.noVision(suggestion.title, formatBytes(suggestion.bytes)) }}</p>
    <ModelSources way="download">
      <JobState v-if="begunHere" kind="download" />
      <div class="row wrap">
        <ElButton
          :disabled="jobs.running.has('download')"
          :aria-label="`${t.models.download} ${suggestion.title}`"
          data-test="vision-download"
          @click="begin"
        >
          {{ t.models.download }}
        </ElButton>
        <ToneTag v-if="!suggestion.fits" tone="warning">{{ t.models.tooLarge }}</ToneTag>
        <span class="hint">{{ t.roles.offline }}</span>
      </div>
    </ModelSources>
  </div>
</template>

<style scoped>
.missing {
  padding: 10px 14px;
  border-radius: 10px;
  background: var(--sunken);
}
</style>
