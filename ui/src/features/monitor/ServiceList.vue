<script setup lang="ts">
import type { Status } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import PageSection from '@/components/PageSection.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import ServiceRow from './ServiceRow.vue'

defineProps<{ status: Status }>()
const { backend, toasts, openFolder } = useDesk()

async function reload() {
  if (await toasts.attempt(() => backend.call('reload_mcp', { restart: null }))) toasts.show(t.value.monitor.reloaded)
}
</script>

<template>
  <div class="column">
    <PageSection :title="t.monitor.modelServer">
      <div class="card rows">
        <ServiceRow
          :title="t.monitor.serverKinds[status.model_server.kind]"
          :note="status.model_server.address"
          :service="status.model_server.service"
          :mcp-server="null"
          :remote="status.model_server.kind !== 'own'"
          data-test="model-server"
        />
      </div>
    </PageSection>

    <PageSection :title="t.monitor.mcp">
      <template #actions>
        <ElButton size="small" data-test="open-data-folder" @click="openFolder('data')">{{ t.common.openDataFolder }}</ElButton>
        <ElButton size="small" data-test="reload-mcp" @click="reload">{{ t.monitor.reload }}</ElButton>
      </template>
      <FaultNote v-if="status.mcp_error" :fault="status.mcp_error" data-test="mcp-fault" />
      <div v-if="status.mcp_servers.length > 0 || !status.mcp_error" class="card rows">
        <ServiceRow
          v-for="{ name, service, tools } in status.mcp_servers"
          :key="name"
          :title="name"
          :note="service.state === 'ready' ? t.monitor.tools(tools) : null"
          :service="service"
          :mcp-server="name"
          data-test="mcp-server"
          :data-name="name"
        />
        <p v-if="status.mcp_servers.length === 0" class="hint">{{ t.monitor.noMcp }}</p>
      </div>
    </PageSection>

    <PageSection :title="t.monitor.skills">
      <template #actions>
        <ElButton size="small" data-test="open-skills-folder" @click="openFolder('skills')">{{ t.monitor.openSkills }}</ElButton>
      </template>
      <div class="card rows">
        <div v-for="skill in status.skills" :key="skill.file" class="stack" data-test="skill" :data-name="skill.name">
          <div>
            <p class="row">
              <span class="clip" :title="skill.file">{{ skill.name }}</span>
              <ToneTag tone="quiet">{{ t.monitor.skillKinds[skill.kind] }}</ToneTag>
              <ToneTag v-if="skill.error" tone="bad">{{ t.monitor.skillBroken }}</ToneTag>
            </p>
            <p class="hint">{{ skill.description }}</p>
          </div>
          <FaultNote v-if="skill.error" :fault="skill.error" unfolded data-test="skill-fault" />
        </div>
        <p v-if="status.skills.length === 0" class="hint">{{ t.monitor.noSkills }}</p>
      </div>
    </PageSection>
  </div>
</template>
