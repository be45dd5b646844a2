<script setup lang="ts">
import { Connection } from '@element-plus/icons-vue'
import { computed, defineAsyncComponent, ref } from 'vue'
import IconButton from '@/components/IconButton.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { focusComposer } from '@/lib/focus'

const ResourceDialog = defineAsyncComponent(() => import('./ResourceDialog.vue'))

const emit = defineEmits<{ kept: [path: string] }>()
const { current: status } = useDesk().status
const open = ref(false)
const servers = computed(() => (status.value?.mcp_servers ?? []).filter((server) => server.has_resources && server.service.state === 'ready').map(({ name }) => name))

function show() {
  // A dialog gives the focus back to where it found it.
  focusComposer()
  open.value = true
}

function keep(path: string) {
  open.value = false
  emit('kept', path)
}
</script>

<template>
  <IconButton v-if="servers.length > 0" :icon="Connection" :label="t.servers.resources.title" data-test="attach-resource" @click="show" />
  <ResourceDialog v-if="open" :servers="servers" @kept="keep" @close="open = false" />
</template>
