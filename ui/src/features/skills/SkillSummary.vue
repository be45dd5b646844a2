<script setup lang="ts">
import type { Skill } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import ToneTag from '@/components/ToneTag.vue'
import { say, t } from '@/i18n'
import { sampleTriggers } from './skills'

/** The slot follows the tags in the heading. */
defineProps<{ skill: Skill }>()
</script>

<template>
  <div>
    <div class="row">
      <h2 class="clip" data-test="skill-title">{{ say(skill.title) }}</h2>
      <span class="hint code clip" data-test="skill-command">/{{ skill.name }}</span>
      <ToneTag tone="quiet" data-test="skill-kind">{{ t.skills.kinds[skill.kind] }}</ToneTag>
      <slot />
    </div>
    <p class="hint">{{ say(skill.description) }}</p>
    <p v-if="sampleTriggers(skill).length > 0" class="hint" data-test="skill-triggers">{{ t.skills.triggers(sampleTriggers(skill)) }}</p>
  </div>
  <FaultNote v-for="(error, index) in skill.errors" :key="index" :fault="error" unfolded data-test="skill-fault" />
</template>

<style scoped>
h2 {
  font-size: 14px;
  font-weight: 600;
}
</style>
