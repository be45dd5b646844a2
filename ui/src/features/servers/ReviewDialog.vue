<script setup lang="ts">
import { computed, shallowReactive, shallowRef } from 'vue'
import type { FoundServers, ServerSetup } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import FormDialog from '@/components/FormDialog.vue'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import ServerDialog from './ServerDialog.vue'
import { placeOf } from './setup'

/** Lists servers that were pasted or found. Each is saved only from the form, where all that it would run is seen. */
const { groups } = defineProps<{ title: string; groups: FoundServers[] }>()
const emit = defineEmits<{ done: []; close: [] }>()
const added = shallowReactive(new Set<ServerSetup>())
const opened = shallowRef<ServerSetup | null>(null)

const left = computed(() =>
  groups
    .map((group) => ({ ...group, servers: group.servers.filter((setup) => !added.has(setup)) }))
    .filter(({ servers, error }) => servers.length > 0 || error),
)

function onSaved(setup: ServerSetup) {
  added.add(setup)
  opened.value = null
  if (left.value.every(({ servers }) => servers.length === 0)) emit('done')
}
</script>

<template>
  <ServerDialog v-if="opened" :setup="opened" @saved="onSaved(opened)" @close="opened = null" />
  <FormDialog v-else name="server-review" :title="title" :dismiss="t.common.close" @close="added.size > 0 ? emit('done') : emit('close')">
    <p v-if="left.length === 0" data-test="none-found">{{ t.servers.noneFound }}</p>
    <p v-else class="hint">{{ t.servers.reviewHint }}</p>
    <template v-for="{ program, file, servers, error } in left" :key="file">
      <p v-if="program" class="clip" :title="file">{{ program }} <span class="hint">{{ file }}</span></p>
      <FaultNote v-if="error" :fault="error" />
      <div v-if="servers.length > 0" class="card rows">
        <div v-for="setup in servers" :key="setup.name" class="row" data-test="found-server" :data-name="setup.name">
          <div class="grow">
            <p>{{ setup.name }}</p>
            <p class="hint code">{{ placeOf(setup) }}</p>
          </div>
          <ElButton size="small" data-test="found-review" @click="opened = setup">{{ t.servers.review }}</ElButton>
        </div>
      </div>
    </template>
  </FormDialog>
</template>
