<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Settings } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import { describeModel } from '@/features/models/describe'
import ModelSources from '@/features/models/ModelSources.vue'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElOption, ElSelect } from '@/widgets/select'
import SettingRow from './SettingRow.vue'

const WAYS = ['download', 'import'] as const
/** No model's name holds a space. */
const AUTOMATIC = 'best installed'

const { settings } = defineProps<{ settings: Settings }>()
const { jobs, models, status, toasts } = useDesk()
const { list, fault } = models
const way = ref(WAYS.find((kind) => jobs.running.has(kind) || jobs.faults.has(kind)))
const variable = computed(() => status.fixedBy('model'))
const automatic = computed(() => t.value.settings.automatic(settings.model ? null : (list.value?.current ?? null)))

const choose = (name: string) => toasts.attempt(() => status.change({ setting: 'model', value: name === AUTOMATIC ? null : name }))
</script>

<template>
  <PageSection :title="t.settings.model">
    <FaultNote v-if="fault" :fault="fault" data-test="model-fault">
      <ElButton size="small" data-test="model-retry" @click="models.retry">{{ t.common.tryAgain }}</ElButton>
    </FaultNote>
    <div class="card rows">
      <SettingRow :label="t.settings.modelInUse" :fixed-by="variable">
        <ElSelect
          class="select"
          :model-value="settings.model ?? AUTOMATIC"
          :disabled="variable !== undefined"
          :aria-label="t.settings.modelInUse"
          :fallback-placements="['top-start']"
          data-test="model-select"
          @change="choose"
        >
          <ElOption :value="AUTOMATIC" :label="automatic" data-test="model-automatic" />
          <ElOption v-for="model in list?.installed" :key="model.name" :value="model.name" data-test="model-option" :data-model="model.name">
            <span class="row">{{ model.name }} <span class="hint">{{ describeModel(model) }}</span></span>
          </ElOption>
        </ElSelect>
      </SettingRow>
      <div class="stack">
        <SettingRow :label="t.settings.addModel">
          <ElButton
            v-for="kind in WAYS"
            :key="kind"
            :type="way === kind ? 'primary' : 'default'"
            :plain="way === kind"
            :aria-expanded="way === kind"
            :data-test="`way-${kind}`"
            @click="way = way === kind ? undefined : kind"
          >
            {{ t.models.ways[kind] }}
          </ElButton>
        </SettingRow>
        <ModelSources v-if="way" :way="way" />
      </div>
    </div>
  </PageSection>
</template>

<style scoped>
.select {
  width: clamp(240px, 30vw, 320px);
}
</style>
