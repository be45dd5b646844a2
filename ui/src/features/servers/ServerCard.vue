<script setup lang="ts">
import { Delete, EditPen } from '@element-plus/icons-vue'
import { defineAsyncComponent, ref, shallowRef } from 'vue'
import type { McpServer, ServerSetup, ToolInfo } from '@/backend/protocol'
import FoldOut from '@/components/FoldOut.vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import ServiceRow from '@/features/monitor/ServiceRow.vue'
import { say, t } from '@/i18n'
import { ElSwitch } from '@/widgets/switch'

const ConfirmDialog = defineAsyncComponent(() => import('@/components/ConfirmDialog.vue'))
const ServerDialog = defineAsyncComponent(() => import('./ServerDialog.vue'))

const { server } = defineProps<{ server: McpServer; tools: ToolInfo[] }>()
const emit = defineEmits<{ turnTool: [tool: ToolInfo, enabled: boolean] }>()
const { backend, toasts } = useDesk()
const edited = shallowRef<ServerSetup | null>(null)
const removing = ref(false)

const turn = (enabled: boolean) => toasts.attempt(() => backend.call('switch_server', { name: server.name, enabled }))
const edit = () => toasts.attempt(async () => (edited.value = await backend.call('get_server', { name: server.name })))
const remove = () => backend.call('remove_server', { name: server.name })
</script>

<template>
  <ServiceRow
    class="server card"
    :title="server.name"
    :note="null"
    :service="server.service"
    :mcp-server="server.name"
    :remote="/^https?:\/\//i.test(server.place)"
    :off="!server.enabled"
    data-test="mcp-server"
    :data-name="server.name"
    :data-enabled="server.enabled"
  >
    <template #actions>
      <IconButton :icon="EditPen" :label="t.common.editNamed(server.name)" data-test="server-edit" @click="edit" />
      <IconButton :icon="Delete" :label="t.files.remove(server.name)" data-test="server-remove" @click="removing = true" />
      <ElSwitch :model-value="server.enabled" :aria-label="server.name" data-test="server-switch" @change="turn(Boolean($event))" />
    </template>
    <p class="hint code" data-test="server-place">{{ server.place }}</p>
    <FoldOut v-if="tools.length > 0" :label="t.servers.tools(tools.length)" data-test="server-tools">
      <div v-for="tool in tools" :key="tool.name" class="tool row" data-test="tool" :data-tool="tool.name" :data-enabled="tool.enabled">
        <div class="grow">
          <p class="clip">{{ say(tool.title) }}</p>
          <p class="description hint">{{ tool.description }}</p>
        </div>
        <ElSwitch :model-value="tool.enabled" size="small" :aria-label="say(tool.title)" data-test="tool-switch" @change="emit('turnTool', tool, Boolean($event))" />
      </div>
    </FoldOut>
    <ServerDialog v-if="edited" :setup="edited" :replaces="server.name" @saved="edited = null" @close="edited = null" />
    <ConfirmDialog v-if="removing" :title="t.common.removeNamed(server.name)" :text="t.servers.removeWarning" :action="t.common.remove" :run="remove" @close="removing = false" />
  </ServiceRow>
</template>

<style scoped>
.server {
  gap: 6px;
  padding: 10px 16px 12px;
}

.tool {
  gap: 16px;
  padding: 6px 0 6px 16px;
  border-top: 1px solid var(--line);
}

.description {
  max-height: 6em;
  overflow-y: auto;
}
</style>
