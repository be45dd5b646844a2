<script setup lang="ts">
import type { ModelServer } from '@/backend/protocol'
import PageSection from '@/components/PageSection.vue'
import { t } from '@/i18n'
import ServiceRow from './ServiceRow.vue'

defineProps<{ server: ModelServer }>()
</script>

<template>
  <PageSection :title="t.monitor.modelServer">
    <div class="card rows">
      <ServiceRow
        :title="t.monitor.serverKinds[server.kind]"
        :note="server.address"
        :service="server.service"
        :mcp-server="null"
        :remote="server.kind !== 'own'"
        data-test="model-server"
      />
    </div>
  </PageSection>
</template>
