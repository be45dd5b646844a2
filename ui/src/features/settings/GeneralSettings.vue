<script setup lang="ts">
import type { Language, Settings, Theme } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import PageSection from '@/components/PageSection.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import SettingRow from './SettingRow.vue'

defineProps<{ settings: Settings }>()
const { backend, status, toasts, openFolder } = useDesk()

const setLanguage = (choice: Language | 'system') =>
  toasts.attempt(() => status.change({ setting: 'language', value: choice === 'system' ? null : choice }))

const setTheme = (choice: Theme | 'system') =>
  toasts.attempt(() => status.change({ setting: 'theme', value: choice === 'system' ? null : choice }))

async function chooseWorkspace() {
  const folder = await backend.native({ action: 'pick_folder' })
  if (folder) await status.change({ setting: 'workspace', value: folder })
}
</script>

<template>
  <PageSection :title="t.settings.general">
    <div class="card rows">
      <SettingRow :label="t.settings.language">
        <ChoiceBar
          name="language"
          :label="t.settings.language"
          :choices="{ system: t.settings.system, zh: '简体中文', en: 'English' }"
          :model-value="settings.language ?? 'system'"
          @update:model-value="setLanguage"
        />
      </SettingRow>
      <SettingRow :label="t.settings.theme">
        <ChoiceBar
          name="theme"
          :label="t.settings.theme"
          :choices="{ system: t.settings.system, light: t.settings.light, dark: t.settings.dark }"
          :model-value="settings.theme ?? 'system'"
          @update:model-value="setTheme"
        />
      </SettingRow>
      <SettingRow :label="t.settings.workspace" :hint="t.settings.workspaceHint" :fixed-by="status.fixedBy('workspace')">
        <template #note>
          <p class="hint" data-test="workspace">{{ settings.workspace }}</p>
        </template>
        <ElButton data-test="open-workspace" @click="openFolder('workspace')">{{ t.settings.open }}</ElButton>
        <ElButton :disabled="Boolean(status.fixedBy('workspace'))" data-test="change-workspace" @click="toasts.attempt(chooseWorkspace)">
          {{ t.settings.change }}
        </ElButton>
      </SettingRow>
    </div>
  </PageSection>
</template>
