<script setup lang="ts">
import { computed } from 'vue'
import type { ToolInfo } from '@/backend/protocol'
import PageSection from '@/components/PageSection.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { useTools } from '@/features/calls/tools'
import { say, t } from '@/i18n'
import { providerName } from '@/lib/calls'
import { ElSwitch } from '@/widgets/switch'

const { backend, toasts } = useDesk()
const { tools, refresh, turn } = useTools()

const groups = computed(() => {
  const byProvider = new Map<string, ToolInfo[]>()
  for (const tool of tools.value) {
    const name = providerName(tool.provider)
    byProvider.set(name, [...(byProvider.get(name) ?? []), tool])
  }
  return byProvider
})

async function revoke({ name }: ToolInfo) {
  await toasts.attempt(() => backend.call('revoke_tool', { name }))
  await refresh()
}
</script>

<template>
  <PageSection :title="t.settings.tools">
    <div v-for="[provider, members] in groups" :key="provider" class="card rows">
      <h3 class="hint">{{ provider }}</h3>
      <div v-for="tool in members" :key="tool.name" class="tool row" data-test="tool" :data-tool="tool.name" :data-enabled="tool.enabled">
        <p class="grow clip" :title="tool.description">
          {{ say(tool.title) }}
          <span v-if="say(tool.title) !== tool.name" class="name hint">{{ tool.name }}</span>
        </p>
        <template v-if="tool.always_allowed">
          <ToneTag tone="warning">{{ t.settings.alwaysAllowed }}</ToneTag>
          <button type="button" class="link" data-test="tool-revoke" @click="revoke(tool)">{{ t.settings.revoke }}</button>
        </template>
        <ElSwitch :model-value="tool.enabled" :aria-label="say(tool.title)" data-test="tool-switch" @change="turn(tool, Boolean($event))" />
      </div>
    </div>
  </PageSection>
</template>

<style scoped>
.card.rows > .tool {
  padding-block: 6px;
}

.card.rows > h3 {
  padding-block: 8px;
  font-weight: 400;
}

.name {
  margin-left: 6px;
}

.link {
  margin-right: 8px;
}
</style>
