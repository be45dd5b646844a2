<script setup lang="ts">
import { computed, defineAsyncComponent, ref } from 'vue'
import type { Skill } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { ElButton } from '@/widgets/button'
import { ElSwitch } from '@/widgets/switch'
import SkillMenu from './SkillMenu.vue'
import { isOn, isUsable, useSkillChat } from './skills'
import SkillSummary from './SkillSummary.vue'

const SettingsDialog = defineAsyncComponent(() => import('./SettingsDialog.vue'))
const TryRequestDialog = defineAsyncComponent(() => import('./TryRequestDialog.vue'))
const TryScriptDialog = defineAsyncComponent(() => import('./TryScriptDialog.vue'))

const { skill } = defineProps<{ skill: Skill }>()
const emit = defineEmits<{ edit: [] }>()
const { backend, toasts } = useDesk()
const { busy, fault, attempt } = useAttempt()
const startChat = useSkillChat()
/** `setUp` is the settings too, reached by the switch: saving them then also switches the skill on. */
const opened = ref<'try' | 'settings' | 'setUp' | null>(null)
const usable = computed(() => isUsable(skill))

const turn = (enabled: boolean) => toasts.attempt(() => backend.call('switch_skill', { id: skill.id, enabled }))

function onSwitch(enabled: boolean) {
  if (skill.needs_settings) opened.value = 'setUp'
  else void turn(enabled)
}

function onSaved() {
  if (opened.value === 'setUp') void turn(true)
  opened.value = null
}
</script>

<template>
  <article class="card stack" :aria-label="say(skill.title)" data-test="skill" :data-id="skill.id" :data-name="skill.name" :data-enabled="isOn(skill)">
    <SkillSummary :skill="skill">
      <ToneTag tone="quiet" data-test="skill-origin">{{ t.skills.origins[skill.origin] }}</ToneTag>
      <span class="grow" />
      <ElSwitch :model-value="isOn(skill)" :aria-label="say(skill.title)" data-test="skill-switch" @change="onSwitch(Boolean($event))" />
    </SkillSummary>
    <p v-if="skill.needs_settings" class="caution" data-test="skill-needs-settings">{{ t.skills.needsSettings }}</p>
    <FaultNote v-if="fault" :fault="fault" data-test="skill-run-fault" />
    <div class="row wrap">
      <ElButton v-if="skill.kind === 'routine'" type="primary" size="small" :disabled="!usable || busy" data-test="skill-run" @click="attempt(() => startChat(skill))">
        {{ t.skills.run }}
      </ElButton>
      <ElButton size="small" :disabled="!usable" data-test="skill-try" @click="opened = 'try'">{{ t.skills.try }}</ElButton>
      <ElButton v-if="skill.settings" size="small" :type="skill.needs_settings ? 'primary' : 'default'" data-test="skill-settings" @click="opened = 'settings'">
        {{ t.settings.title }}
      </ElButton>
      <ElButton size="small" data-test="skill-edit" @click="emit('edit')">{{ t.common.edit }}</ElButton>
      <SkillMenu :skill="skill" />
    </div>
    <component :is="skill.kind === 'script' ? TryScriptDialog : TryRequestDialog" v-if="opened === 'try'" :skill="skill" @close="opened = null" />
    <SettingsDialog v-else-if="opened" :skill="skill" @saved="onSaved" @close="opened = null" />
  </article>
</template>

<style scoped>
article {
  gap: 8px;
  padding: 8px 16px 10px;
}
</style>
