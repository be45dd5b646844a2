<script setup lang="ts">
import { computed, ref } from 'vue'
import type { McpResource } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import FaultNote from '@/components/FaultNote.vue'
import FormDialog from '@/components/FormDialog.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { useFetched } from '@/lib/fetched'
import { matches } from '@/lib/search'
import { ElInput } from '@/widgets/input'

/** A server may list thousands, and the filter finds the rest. */
const MOST_SHOWN = 100

const { servers } = defineProps<{ servers: string[] }>()
const emit = defineEmits<{ kept: [path: string]; close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const server = ref(servers[0] ?? '')
const search = ref('')
const { reply, fault: listFault } = useFetched(server, async (name) => ({ name, resources: await backend.call('list_resources', { server: name }) }))

const choices = computed(() => Object.fromEntries(servers.map((name) => [name, name])))
const found = computed(() => {
  if (reply.value?.name !== server.value) return null
  return reply.value.resources.filter(({ name, description, uri }) => matches(search.value, name, description, uri))
})

const keep = (resource: McpResource) => attempt(async () => emit('kept', await backend.call('keep_resource', { server: server.value, resource })))
</script>

<template>
  <FormDialog name="resources" :title="t.servers.resources.title" :fault="fault" @close="emit('close')">
    <ChoiceBar v-if="servers.length > 1" v-model="server" name="resource-server" :label="t.servers.title" :choices="choices" />
    <ElInput v-model="search" :placeholder="t.servers.resources.filter" :aria-label="t.servers.resources.filter" data-first data-test="resource-filter" />
    <div class="list">
      <FaultNote v-if="listFault" :fault="listFault" />
      <p v-else-if="!found" class="hint">{{ t.common.loading }}</p>
      <p v-else-if="found.length === 0" class="hint" data-test="no-resources">{{ t.servers.resources.none }}</p>
      <template v-else>
        <button v-for="resource in found.slice(0, MOST_SHOWN)" :key="resource.uri" type="button" :title="resource.uri" :disabled="busy" data-test="resource" @click="keep(resource)">
          <span class="clip">{{ resource.name }}</span>
          <span class="hint clip">{{ resource.description || resource.uri }}</span>
        </button>
        <p v-if="found.length > MOST_SHOWN" class="hint">{{ t.servers.resources.more(found.length - MOST_SHOWN) }}</p>
      </template>
    </div>
    <p v-if="busy" class="hint" role="status">{{ t.files.keeping }}</p>
  </FormDialog>
</template>

<style scoped>
.list {
  /* A fixed height keeps the filter in place while it is typed in. */
  height: min(340px, 45vh);
  overflow-y: auto;
}

button {
  display: grid;
  width: 100%;
  padding: 6px 10px;
  border-radius: 6px;
}

button:enabled:hover {
  background: var(--hover);
}
</style>
