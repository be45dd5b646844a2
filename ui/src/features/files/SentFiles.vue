<script setup lang="ts">
import { defineAsyncComponent, ref } from 'vue'
import type { Message } from '@/backend/protocol'
import { t } from '@/i18n'
import FileChip from './FileChip.vue'

const PassageDialog = defineAsyncComponent(() => import('./PassageDialog.vue'))

defineProps<{ message: Message }>()
const opened = ref<string>()
</script>

<template>
  <div class="row wrap" role="group" :aria-label="t.files.attached">
    <FileChip v-for="path in message.attachments" :key="path" tag="button" type="button" :path="path" data-test="message-attachment" @click="opened = path" />
    <PassageDialog v-if="opened" :session-id="message.session_id" :path="opened" @close="opened = undefined" />
  </div>
</template>
