<script setup lang="ts">
import { ref, shallowRef } from 'vue'
import type { FoundServers } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import TypedInput from '@/components/TypedInput.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import ReviewDialog from './ReviewDialog.vue'

const EXAMPLE = '{ "mcpServers": { … } }'

const emit = defineEmits<{ close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const text = ref('')
const groups = shallowRef<FoundServers[] | null>(null)

async function read() {
  groups.value = [{ program: '', file: '', servers: await backend.call('read_servers', { text: text.value }), error: null }]
}
</script>

<template>
  <ReviewDialog v-if="groups" :title="t.servers.paste" :groups="groups" @done="emit('close')" @close="groups = null" />
  <FormDialog v-else name="server-paste" :title="t.servers.paste" :action="t.common.continue" :disabled="busy || !text.trim()" :fault="fault" @submit="attempt(read)" @close="emit('close')">
    <p class="hint">{{ t.servers.pasteHint }}</p>
    <TypedInput v-model="text" kind="json" :rows="10" :placeholder="EXAMPLE" :aria-label="t.servers.paste" data-first data-test="server-json" />
  </FormDialog>
</template>
