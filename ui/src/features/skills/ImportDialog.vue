<script setup lang="ts">
import { computed } from 'vue'
import type { Skill, SkillPreview } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { ElButton } from '@/widgets/button'
import SkillSummary from './SkillSummary.vue'

/** Shows all that each skill can run, before any of it is copied or switched on. */
const { path, previews } = defineProps<{ path: string; previews: SkillPreview[] }>()
const emit = defineEmits<{ close: [] }>()
const { backend, toasts } = useDesk()
const { busy, fault, attempt } = useAttempt()
const words = computed(() => t.value.skills.import)

function powersOf({ scripts, programs, tools }: Skill) {
  const { labels, anyTool, noTools } = words.value
  return [
    { name: 'scripts', label: labels.scripts, lines: scripts.map(({ name, runs }) => `${name}: ${runs}`) },
    { name: 'programs', label: labels.programs, lines: programs },
    { name: 'tools', label: labels.tools, lines: [tools ? tools.join(', ') || noTools : anyTool] },
  ].filter(({ lines }) => lines.length > 0)
}

async function bringIn(enabled: boolean) {
  if (!(await attempt(() => backend.call('import_skills', { path, enabled })))) return
  toasts.show(words.value.done(previews.length))
  emit('close')
}
</script>

<template>
  <FormDialog name="skill-import" :title="words.title" :action="words.on" :disabled="busy" :fault="fault" @submit="bringIn(true)" @close="emit('close')">
    <p class="hint">{{ t.common.trust }}</p>
    <div class="card rows">
      <div v-for="{ skill, replaces } in previews" :key="skill.id" class="stack" data-test="skill-preview" :data-id="skill.id">
        <SkillSummary :skill="skill" />
        <dl>
          <template v-for="{ name, label, lines } in powersOf(skill)" :key="name">
            <dt class="hint">{{ label }}</dt>
            <dd :data-test="`preview-${name}`">{{ lines.join('\n') }}</dd>
          </template>
        </dl>
        <p v-if="replaces" class="caution" data-test="preview-replaces">{{ words.replaces }}</p>
      </div>
    </div>
    <template #actions>
      <ElButton :disabled="busy" data-test="skill-import-off" @click="bringIn(false)">{{ words.off }}</ElButton>
    </template>
  </FormDialog>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 4px 12px;
  font-size: 13px;
}

dd {
  white-space: pre-line;
}
</style>
