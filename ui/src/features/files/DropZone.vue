<script setup lang="ts">
import { Paperclip } from '@element-plus/icons-vue'
import { nextTick, ref } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { focusComposer } from '@/lib/focus'

const { attachments, models, sessions, onFiles } = useDesk()
const route = useRoute()
const router = useRouter()
const over = ref(false)

/** The chat that was opened last is the one in view, or the one to go back to from another page. */
async function attach(paths: string[]) {
  const id = sessions.lastOpened.value
  attachments.add(id, paths)
  models.warm()
  if (route.name !== 'chat') await router.push(`/chat/${id ?? ''}`)
  await nextTick()
  focusComposer()
}

onFiles((event) => {
  over.value = event.type === 'over'
  if (event.type === 'chosen' && event.paths.length > 0) void attach(event.paths)
})
</script>

<template>
  <div v-if="over" class="zone row" role="status" data-test="drop-zone">
    <Paperclip class="icon" aria-hidden="true" />
    {{ t.files.drop }}
  </div>
</template>

<style scoped>
.zone {
  position: fixed;
  z-index: 5000;
  inset: 10px;
  justify-content: center;
  border: 2px dashed var(--accent);
  border-radius: 14px;
  background: color-mix(in srgb, var(--accent-soft) 95%, transparent);
  color: var(--accent);
  font-size: 18px;
  font-weight: 600;
  pointer-events: none;
}

.icon {
  width: 24px;
  height: 24px;
}
</style>
