<script setup lang="ts">
import PageFrame from '@/components/PageFrame.vue'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import ServerForm from '@/features/models/ServerForm.vue'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import ClientSettings from './ClientSettings.vue'
import FolderSettings from './FolderSettings.vue'
import GatewaySettings from './GatewaySettings.vue'
import GeneralSettings from './GeneralSettings.vue'
import ModelSettings from './ModelSettings.vue'
import RoleSettings from './RoleSettings.vue'
import SettingRow from './SettingRow.vue'
import StrongerSettings from './StrongerSettings.vue'
import ToolSettings from './ToolSettings.vue'

const desk = useDesk()
const status = desk.status.current
</script>

<template>
  <PageFrame :title="t.settings.title" data-test="settings">
    <div v-if="status" class="scroller">
      <div class="column">
        <GeneralSettings :settings="status.settings" />
        <FolderSettings :folders="status.settings.folders" :index="status.index" />
        <ModelSettings :settings="status.settings" />
        <RoleSettings :roles="status.settings.roles" :index="status.index" />
        <PageSection :title="t.settings.server">
          <div class="card rows">
            <p data-test="server-in-use">{{ status.settings.server ? t.settings.otherServer(status.settings.server) : t.settings.ownServer }}</p>
            <ServerForm />
          </div>
        </PageSection>
        <StrongerSettings :settings="status.settings" />
        <ToolSettings />
        <GatewaySettings :gateway="status.gateway" />
        <ClientSettings />
        <PageSection :title="t.settings.about">
          <div class="card rows">
            <SettingRow :label="t.settings.version(status.version)" :hint="status.data_folder">
              <ElButton data-test="open-data-folder" @click="desk.openFolder('data')">{{ t.common.openDataFolder }}</ElButton>
            </SettingRow>
          </div>
        </PageSection>
      </div>
    </div>
  </PageFrame>
</template>

<style scoped>
.scroller {
  overflow-y: auto;
}
</style>
