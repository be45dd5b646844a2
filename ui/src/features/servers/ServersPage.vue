<script setup lang="ts">
import FaultNote from '@/components/FaultNote.vue'
import ListPage from '@/components/ListPage.vue'
import { useDesk } from '@/desk'
import { useTools } from '@/features/calls/tools'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import AddServer from './AddServer.vue'
import ServerCard from './ServerCard.vue'

const desk = useDesk()
const status = desk.status.current
const { tools, turn } = useTools()
const toolsOf = (server: string) => tools.value.filter(({ provider }) => provider.kind === 'mcp' && provider.name === server)
</script>

<template>
  <ListPage v-if="status" :title="t.servers.title" :intro="t.servers.intro" data-test="servers">
    <AddServer />
    <FaultNote v-if="status.mcp_error" :fault="status.mcp_error" data-test="mcp-fault">
      <ElButton size="small" data-test="open-data-folder" @click="desk.openFolder('data')">{{ t.common.openDataFolder }}</ElButton>
    </FaultNote>
    <p v-else-if="status.mcp_servers.length === 0" class="none hint" data-test="no-servers">{{ t.servers.none }}</p>
    <ServerCard v-for="server in status.mcp_servers" :key="server.name" :server="server" :tools="toolsOf(server.name)" @turn-tool="turn" />
  </ListPage>
</template>
