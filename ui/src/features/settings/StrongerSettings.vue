<script setup lang="ts">
import { computed, defineAsyncComponent, ref } from 'vue'
import type { Settings, Tier } from '@/backend/protocol'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import PlaceTag from '@/features/models/PlaceTag.vue'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElRadio, ElRadioGroup } from '@/widgets/radio'
import SettingRow from './SettingRow.vue'

const StrongerDialog = defineAsyncComponent(() => import('./StrongerDialog.vue'))

const { settings } = defineProps<{ settings: Settings }>()
const { backend, status, toasts } = useDesk()
const roles = computed(() => settings.roles)
const choosing = ref(false)

const setTier = (value: Tier) => toasts.attempt(() => status.change({ setting: 'tier', value }))
const remove = () => toasts.attempt(() => backend.call('choose_stronger', { stronger: null, key: null }))
</script>

<template>
  <PageSection :title="t.stronger.title">
    <div class="card rows">
      <SettingRow :label="roles.stronger?.model ?? t.stronger.none" :hint="roles.stronger ? undefined : t.stronger.intro" data-test="stronger">
        <template v-if="roles.stronger" #note>
          <p class="row wrap hint" data-test="stronger-place" :data-place="roles.stronger_place">
            {{ roles.stronger.server ?? settings.server ?? t.stronger.chatServer }}
            <PlaceTag v-if="roles.stronger_place" :place="roles.stronger_place" />
          </p>
          <p v-if="roles.stronger_place !== 'this_pc'" class="caution" data-test="stronger-warning">{{ t.stronger.leaves }}</p>
        </template>
        <ElButton data-test="stronger-choose" @click="choosing = true">{{ roles.stronger ? t.settings.change : t.stronger.choose }}</ElButton>
        <ElButton v-if="roles.stronger" data-test="stronger-remove" @click="remove">{{ t.common.remove }}</ElButton>
      </SettingRow>
      <div class="stack">
        <SettingRow :label="t.stronger.tier" :hint="roles.stronger ? undefined : t.stronger.needed" />
        <ElRadioGroup class="tiers" :model-value="roles.tier" :aria-label="t.stronger.tier" @update:model-value="setTier($event as Tier)">
          <ElRadio v-for="(sentence, tier) in t.stronger.tiers" :key="tier" :value="tier" :disabled="tier !== 'l1' && !roles.stronger" :data-test="`tier-${tier}`">
            <strong>{{ tier.toUpperCase() }}</strong> {{ sentence }}
          </ElRadio>
        </ElRadioGroup>
      </div>
    </div>
    <StrongerDialog v-if="choosing" :saved="roles.stronger" @close="choosing = false" />
  </PageSection>
</template>

<style scoped>
.stack > .tiers {
  display: grid;
  gap: 8px;
}

.tiers > .el-radio {
  height: auto;
  margin-right: 0;
  font-weight: 400;
  line-height: 1.5;
  white-space: normal;
}

strong {
  margin-right: 4px;
  font-weight: 600;
}
</style>
