<script setup lang="ts">
import { defineAsyncComponent, shallowRef } from 'vue'
import type { Bundle, FoundServers } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'

const BundleDialog = defineAsyncComponent(() => import('./BundleDialog.vue'))
const PasteDialog = defineAsyncComponent(() => import('./PasteDialog.vue'))
const ReviewDialog = defineAsyncComponent(() => import('./ReviewDialog.vue'))
const ServerDialog = defineAsyncComponent(() => import('./ServerDialog.vue'))

type Way = { by: 'form' | 'paste' } | { by: 'import'; groups: FoundServers[] } | { by: 'bundle'; path: string; bundle: Bundle }

const { backend, toasts } = useDesk()
const way = shallowRef<Way | null>(null)
const close = () => (way.value = null)

async function find() {
  way.value = { by: 'import', groups: await backend.call('find_servers', {}) }
}

async function pickBundle() {
  const path = await backend.native({ action: 'pick_file', extensions: ['mcpb', 'dxt'] })
  if (path) way.value = { by: 'bundle', path, bundle: await backend.call('read_bundle', { path }) }
}
</script>

<template>
  <div class="row wrap">
    <ElButton type="primary" data-test="server-add" @click="way = { by: 'form' }">{{ t.servers.add }}</ElButton>
    <ElButton data-test="server-add-paste" @click="way = { by: 'paste' }">{{ t.servers.paste }}</ElButton>
    <ElButton data-test="server-add-import" @click="toasts.attempt(find)">{{ t.servers.import }}</ElButton>
    <ElButton data-test="server-add-bundle" @click="toasts.attempt(pickBundle)">{{ t.servers.bundle.pick }}</ElButton>
    <ServerDialog v-if="way?.by === 'form'" @saved="close" @close="close" />
    <PasteDialog v-else-if="way?.by === 'paste'" @close="close" />
    <ReviewDialog v-else-if="way?.by === 'import'" :title="t.servers.import" :groups="way.groups" @done="close" @close="close" />
    <BundleDialog v-else-if="way?.by === 'bundle'" :path="way.path" :bundle="way.bundle" @close="close" />
  </div>
</template>
