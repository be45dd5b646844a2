<script setup lang="ts">
import { Close, Folder } from '@element-plus/icons-vue'
import { computed } from 'vue'
import type { IndexStatus } from '@/backend/protocol'
import IconButton from '@/components/IconButton.vue'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import SettingRow from './SettingRow.vue'

const { folders, index } = defineProps<{ folders: string[]; index: IndexStatus }>()
const { backend, status, toasts } = useDesk()

const indexLine = computed(() => {
  const words = t.value.settings.index
  const { files, waiting, unreadable, model } = index
  const facts = [words.files(files), waiting && words.waiting(waiting), unreadable && words.unreadable(unreadable), model && words.model(model)]
  return facts.filter(Boolean).join(' · ')
})

async function add() {
  const folder = await backend.native({ action: 'pick_folder' })
  if (folder && !folders.includes(folder)) await status.change({ setting: 'folders', value: [...folders, folder] })
}

const remove = (folder: string) =>
  toasts.attempt(() => status.change({ setting: 'folders', value: folders.filter((other) => other !== folder) }))
</script>

<template>
  <PageSection :title="t.settings.folders">
    <div class="card rows">
      <SettingRow :label="t.settings.foldersHint">
        <template #note>
          <p class="hint" data-test="index-status">{{ indexLine }}</p>
        </template>
        <ElButton data-test="folder-add" @click="toasts.attempt(add)">{{ t.settings.addFolder }}</ElButton>
      </SettingRow>
      <div v-for="folder in folders" :key="folder" class="folder row" data-test="folder">
        <Folder class="icon" aria-hidden="true" />
        <span class="grow">{{ folder }}</span>
        <IconButton :icon="Close" :label="t.settings.removeFolder(folder)" data-test="folder-remove" @click="remove(folder)" />
      </div>
    </div>
  </PageSection>
</template>

<style scoped>
.card.rows > .folder {
  padding-block: 6px;
  overflow-wrap: anywhere;
}

.icon {
  color: var(--muted);
}
</style>
