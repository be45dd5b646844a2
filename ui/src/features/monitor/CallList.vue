<script setup lang="ts">
import { computed, ref } from 'vue'
import type { CallStatus } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { useTools } from '@/features/calls/tools'
import { say, t } from '@/i18n'
import { isFreeEscape, onWindow } from '@/lib/events'
import { ElButton } from '@/widgets/button'
import { ElOption, ElSelect } from '@/widgets/select'
import { ElSwitch } from '@/widgets/switch'
import { useCallLog } from './callLog'
import CallRow from './CallRow.vue'

const STATUSES = {
  active: ['pending', 'awaiting_approval', 'running'],
  approval: ['awaiting_approval'],
  done: ['done'],
  failed: ['failed', 'timed_out'],
  stopped: ['denied', 'cancelled', 'interrupted'],
} satisfies Record<string, CallStatus[]>

const { lastOpened, titleOf } = useDesk().sessions
const { tools } = useTools()
const group = ref<keyof typeof STATUSES | ''>('')
const tool = ref('')
const thisChat = ref(false)
const openId = ref<number | null>(null)

const filter = computed(() => ({
  statuses: group.value ? STATUSES[group.value] : [],
  name: tool.value || null,
  session_id: thisChat.value ? lastOpened.value : null,
}))
const { calls, loading, hasMore, more } = useCallLog(filter)

onWindow('keydown', (event) => isFreeEscape(event) && (openId.value = null))
</script>

<template>
  <div class="calls stack">
    <div class="row wrap">
      <ElSelect v-model="group" class="select" :empty-values="[undefined]" :aria-label="t.monitor.status" data-test="filter-status">
        <ElOption value="" :label="t.monitor.anyStatus" data-test="filter-status-any" />
        <ElOption v-for="(label, name) in t.monitor.statusFilters" :key="name" :value="name" :label="label" :data-test="`filter-status-${name}`" />
      </ElSelect>
      <ElSelect v-model="tool" class="select" :empty-values="[undefined]" :aria-label="t.monitor.tool" data-test="filter-tool">
        <ElOption value="" :label="t.monitor.anyTool" data-test="filter-tool-any" />
        <ElOption v-for="{ name, title } in tools" :key="name" :value="name" :label="say(title)" data-test="filter-tool-option" :data-tool="name" />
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
    </div>
    <div v-if="calls.length > 0" class="table card">
      <div class="head hint" aria-hidden="true">
        <span>{{ t.monitor.status }}</span>
        <span>{{ t.monitor.tool }}</span>
        <span class="chat">{{ t.monitor.chat }}</span>
        <span class="end">{{ t.monitor.duration }}</span>
        <span class="end">{{ t.monitor.time }}</span>
      </div>
      <CallRow v-for="call in calls" :key="call.id" :call="call" :open="call.id === openId" @toggle="openId = openId === $event ? null : $event" />
    </div>
    <p v-else-if="!loading" class="none hint" data-test="calls-empty">{{ group || tool || thisChat ? t.monitor.noMatch : t.monitor.none }}</p>
    <ElButton v-if="hasMore" class="more" :disabled="loading" data-test="more-calls" @click="more">{{ t.monitor.more }}</ElButton>
  </div>
</template>

<style scoped>
.calls {
  gap: 14px;
  max-width: 1200px;
  margin-inline: auto;
  padding: 16px 24px 24px;
}

.select {
  width: 160px;
}

.switch {
  margin-left: 6px;
}

.table {
  --columns: 108px minmax(0, 2fr) minmax(0, 1fr) 76px 64px;
  overflow: hidden;
}

.head {
  display: grid;
  grid-template-columns: var(--columns);
  gap: 10px;
  padding: 8px 14px;
  background: var(--sunken);
}

.end {
  text-align: end;
}

.none {
  padding: 80px 0;
  text-align: center;
}

.more {
  justify-self: center;
}

@media (width < 920px) {
  .table {
    --columns: 108px minmax(0, 1fr) 76px 64px;
  }

  .table :deep(.chat) {
    display: none;
  }
}
</style>
