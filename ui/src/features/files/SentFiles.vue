<script setup lang="ts">
import { defineAsyncComponent, ref } from 'vue'
import type { Message } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import FileChip from './FileChip.vue'
import { isPicture } from './pictures'

const PassageDialog = defineAsyncComponent(() => import('./PassageDialog.vue'))

const { message } = defineProps<{ message: Message }>()
const { openFile } = useDesk()
const opened = ref<string>()

/** A picture has no passages to read, so it opens in its own program. */
function open(path: string) {
  if (isPicture(path)) void openFile(message.session_id, path)
  else opened.value = path
}
</script>

<template>
  <div class="row wrap" role="group" :aria-label="t.files.attached">
    <FileChip
      v-for="path in message.attachments"
      :key="path"
      tag="button"
      type="button"
      :session-id="message.session_id"
      :path="path"
      data-test="message-attachment"
      @click="open(path)"
    />
    <PassageDialog v-if="opened" :session-id="message.session_id" :path="opened" @close="opened = undefined" />
  </div>
</template>
