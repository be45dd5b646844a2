<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { CallStatus } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { useTools } from '@/features/calls/tools'
import { say, t } from '@/i18n'
import { TYPING_PAUSE_MS } from '@/lib/search'
import { ElInput } from '@/widgets/input'
import { ElOption, ElSelect } from '@/widgets/select'
import { ElSwitch } from '@/widgets/switch'
import type { Filter } from './callLog'

const STATUSES = {
  active: ['pending', 'awaiting_approval', 'running'],
  approval: ['awaiting_approval'],
  done: ['done'],
  failed: ['failed', 'timed_out'],
  stopped: ['denied', 'cancelled', 'interrupted'],
} satisfies Record<string, CallStatus[]>

const emit = defineEmits<{ change: [filter: Filter] }>()
const { sessions, status } = useDesk()
const { lastOpened, titleOf } = sessions
const { tools } = useTools()
const servers = computed(() => status.current.value?.mcp_servers ?? [])
const group = ref<keyof typeof STATUSES | ''>('')
const tool = ref('')
const server = ref('')
const thisChat = ref(false)
const typed = ref('')
const sought = ref('')

watch(typed, (text, _, onCleanup) => {
  const timer = setTimeout(() => (sought.value = text.trim()), TYPING_PAUSE_MS)
  onCleanup(() => clearTimeout(timer))
})

watch(
  (): Filter => ({
    statuses: group.value ? STATUSES[group.value] : [],
    name: tool.value || null,
    session_id: thisChat.value ? lastOpened.value : null,
    server: server.value || null,
    text: sought.value || null,
  }),
  (filter) => emit('change', filter),
)
</script>

<template>
  <div class="search"><ElInput v-model="typed" clearable :placeholder="t.monitor.search" :aria-label="t.monitor.search" data-test="filter-text" /></div>
  <ElSelect v-model="group" class="select" :empty-values="[undefined]" :aria-label="t.monitor.status" data-test="filter-status">
    <ElOption value="" :label="t.monitor.anyStatus" data-test="filter-status-any" />
    <ElOption v-for="(label, name) in t.monitor.statusFilters" :key="name" :value="name" :label="label" :data-test="`filter-status-${name}`" />
  </ElSelect>
  <ElSelect v-model="tool" class="select" :empty-values="[undefined]" :aria-label="t.monitor.tool" data-test="filter-tool">
    <ElOption value="" :label="t.monitor.anyTool" data-test="filter-tool-any" />
    <ElOption v-for="{ name, title } in tools" :key="name" :value="name" :label="say(title)" data-test="filter-tool-option" :data-tool="name" />
  </ElSelect>
  <ElSelect v-if="servers.length > 0" v-model="server" class="select" :empty-values="[undefined]" :aria-label="t.monitor.server" data-test="filter-server">
    <ElOption value="" :label="t.monitor.anyServer" data-test="filter-server-any" />
    <ElOption v-for="{ name } in servers" :key="name" :value="name" :label="name" data-test="filter-server-option" :data-name="name" />
  </ElSelect>
  <ElSwitch
    v-if="lastOpened"
    v-model="thisChat"
    class="switch"
    :active-text="t.monitor.thisChat"
    :aria-label="t.monitor.thisChat"
    :title="titleOf(lastOpened)"
    data-test="filter-chat"
  />
</template>

<style scoped>
.search {
  width: 180px;
}

.select {
  width: 148px;
}

.switch {
  margin-left: 6px;
}
</style>
