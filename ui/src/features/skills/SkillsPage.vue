<script setup lang="ts">
import { defineAsyncComponent, shallowRef } from 'vue'
import type { NativeRequest, SkillDraft, SkillPreview } from '@/backend/protocol'
import ListPage from '@/components/ListPage.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import SkillCard from './SkillCard.vue'

const ImportDialog = defineAsyncComponent(() => import('./ImportDialog.vue'))
const NewSkillDialog = defineAsyncComponent(() => import('./NewSkillDialog.vue'))
const SkillEditor = defineAsyncComponent(() => import('./SkillEditor.vue'))

type Task = { to: 'create' } | { to: 'edit'; draft: SkillDraft } | { to: 'import'; path: string; previews: SkillPreview[] }

const { backend, toasts, openFolder, status } = useDesk()
const task = shallowRef<Task | null>(null)
const close = () => (task.value = null)

const edit = (id: string) => toasts.attempt(async () => (task.value = { to: 'edit', draft: await backend.call('open_skill', { id }) }))

const preview = (pick: NativeRequest) =>
  toasts.attempt(async () => {
    const path = await backend.native(pick)
    if (path) task.value = { to: 'import', path, previews: await backend.call('preview_skills', { path }) }
  })
</script>

<template>
  <ListPage :title="t.skills.title" :intro="t.skills.intro" data-test="skills">
    <template #actions>
      <ElButton size="small" data-test="open-skills-folder" @click="openFolder('skills')">{{ t.skills.openFolder }}</ElButton>
    </template>
    <div class="row wrap">
      <ElButton type="primary" data-test="skill-new" @click="task = { to: 'create' }">{{ t.skills.new }}</ElButton>
      <ElButton data-test="skill-import-zip" @click="preview({ action: 'pick_file', extensions: ['zip'] })">{{ t.skills.import.zip }}</ElButton>
      <ElButton data-test="skill-import-folder" @click="preview({ action: 'pick_folder' })">{{ t.skills.import.folder }}</ElButton>
    </div>
    <SkillCard v-for="skill in status.current.value?.skills" :key="skill.id" :skill="skill" @edit="edit(skill.id)" />
    <p v-if="status.current.value?.skills.length === 0" class="none hint" data-test="no-skills">{{ t.skills.none }}</p>
    <NewSkillDialog v-if="task?.to === 'create'" @drafted="task = { to: 'edit', draft: $event }" @close="close" />
    <SkillEditor v-else-if="task?.to === 'edit'" :draft="task.draft" @saved="close" @close="close" />
    <ImportDialog v-else-if="task?.to === 'import'" :path="task.path" :previews="task.previews" @close="close" />
  </ListPage>
</template>
