<script setup lang="ts">
import { Bottom, Delete, Download, EditPen, Top } from '@element-plus/icons-vue'
import { useRouter } from 'vue-router'
import type { Session } from '@/backend/protocol'
import MenuItem from '@/components/MenuItem.vue'
import PopMenu from '@/components/PopMenu.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { exportName } from './names'

const { session } = defineProps<{ session: Session; anchor: HTMLElement }>()
const emit = defineEmits<{ rename: []; close: [] }>()
const { backend, toasts, saveAs } = useDesk()
const router = useRouter()

const pin = () => backend.call('pin_session', { session_id: session.id, pinned: !session.pinned })

const save = () => saveAs(exportName(session.title), (path) => backend.call('export_session', { session_id: session.id, path }))

async function remove() {
  const { id, title } = session
  const wasOpen = router.currentRoute.value.params.id === id
  await backend.call('delete_session', { session_id: id })
  toasts.show(t.value.sessions.deleted(title), async () => {
    await backend.call('restore_session', { session_id: id })
    if (wasOpen) await router.push(`/chat/${id}`)
  })
}
</script>

<template>
  <PopMenu :anchor="anchor" :label="t.sessions.actions(session.title)" @close="emit('close')">
    <MenuItem :icon="EditPen" data-test="session-rename" @click="emit('rename')">{{ t.sessions.rename }}</MenuItem>
    <MenuItem :icon="session.pinned ? Bottom : Top" data-test="session-pin" @click="toasts.attempt(pin)">
      {{ session.pinned ? t.sessions.unpin : t.sessions.pin }}
    </MenuItem>
    <MenuItem :icon="Download" data-test="session-export" @click="toasts.attempt(save)">{{ t.sessions.export }}</MenuItem>
    <MenuItem :icon="Delete" danger data-test="session-delete" @click="toasts.attempt(remove)">{{ t.sessions.delete }}</MenuItem>
  </PopMenu>
</template>
