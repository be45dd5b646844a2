<script setup lang="ts">
import type { GatewayStatus } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElSwitch } from '@/widgets/switch'
import SettingRow from './SettingRow.vue'

defineProps<{ gateway: GatewayStatus }>()
const { status, toasts } = useDesk()

const turn = (value: boolean) => toasts.attempt(() => status.change({ setting: 'gateway', value }))
</script>

<template>
  <PageSection :title="t.settings.gateway.title">
    <div class="card rows">
      <SettingRow :label="t.settings.gateway.allow" :hint="t.settings.gateway.hint">
        <ElSwitch :model-value="gateway.on" :aria-label="t.settings.gateway.allow" data-test="gateway-switch" @change="turn(Boolean($event))" />
      </SettingRow>
      <div v-if="gateway.error"><FaultNote :fault="gateway.error" /></div>
      <template v-for="part in ['address', 'token'] as const" :key="part">
        <SettingRow v-if="gateway[part]" :label="t.settings.gateway[part]" :hint="gateway[part]" :data-test="`gateway-${part}`">
          <ElButton @click="toasts.copy(gateway[part])">{{ t.common.copy }}</ElButton>
        </SettingRow>
      </template>
    </div>
  </PageSection>
</template>
