<script setup lang="ts">
import { Delete, Download, FolderOpened, MoreFilled, RefreshLeft } from '@element-plus/icons-vue'
import { computed, defineAsyncComponent, ref, shallowRef } from 'vue'
import type { NativeRequest, Skill } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import MenuItem from '@/components/MenuItem.vue'
import PopMenu from '@/components/PopMenu.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'

const ConfirmDialog = defineAsyncComponent(() => import('@/components/ConfirmDialog.vue'))

const { skill } = defineProps<{ skill: Skill }>()
const { backend, toasts } = useDesk()
const anchor = shallowRef<HTMLElement | null>(null)
const removing = ref(false)
const label = computed(() => t.value.sessions.actions(say(skill.title)))

/** Removing the user's copy of a shipped skill brings the shipped one back. */
const removal = computed(() => {
  const { common, skills } = t.value
  const title = say(skill.title)
  return skill.origin === 'edited'
    ? { title: skills.restoreNamed(title), text: skills.restoreWarning, action: skills.restore }
    : { title: common.removeNamed(title), text: skills.removeWarning, action: common.remove }
})

const remove = () => backend.call('remove_skill', { id: skill.id })

const exportTo = (pick: NativeRequest) =>
  toasts.attempt(async () => {
    const path = await backend.native(pick)
    if (path) toasts.show(t.value.sessions.exported(await backend.call('export_skill', { id: skill.id, path })))
  })
</script>

<template>
  <IconButton :icon="MoreFilled" :label="label" aria-haspopup="menu" :aria-expanded="anchor !== null" data-test="skill-menu" @click="anchor = $event.currentTarget" />
  <PopMenu v-if="anchor" :anchor="anchor" :label="label" @close="anchor = null">
    <MenuItem :icon="Download" data-test="skill-export-zip" @click="exportTo({ action: 'pick_export_file', name: `${skill.id}.zip` })">{{ t.skills.exportZip }}</MenuItem>
    <MenuItem :icon="FolderOpened" data-test="skill-export-folder" @click="exportTo({ action: 'pick_folder' })">{{ t.skills.exportFolder }}</MenuItem>
    <MenuItem v-if="skill.origin !== 'shipped'" :icon="skill.origin === 'edited' ? RefreshLeft : Delete" danger data-test="skill-remove" @click="removing = true">
      {{ removal.action }}
    </MenuItem>
  </PopMenu>
  <ConfirmDialog v-if="removing" v-bind="removal" :run="remove" @close="removing = false" />
</template>
