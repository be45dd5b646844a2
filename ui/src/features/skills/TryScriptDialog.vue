<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Skill } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import TrialDialog from '@/features/calls/TrialDialog.vue'
import { say, t } from '@/i18n'

const { skill } = defineProps<{ skill: Skill }>()
const emit = defineEmits<{ close: [] }>()
const chosen = ref(skill.scripts[0]?.name ?? '')
const script = computed(() => skill.scripts.find(({ name }) => name === chosen.value))
const choices = computed(() => Object.fromEntries(skill.scripts.map(({ name }) => [name, name])))
</script>

<template>
  <TrialDialog v-slot="{ busy }" name="try" :title="t.skills.tryNamed(say(skill.title))" :tool="script" @close="emit('close')">
    <ChoiceBar v-if="skill.scripts.length > 1" v-model="chosen" name="try-script" :label="t.skills.kinds.script" :choices="choices" :disabled="busy" />
    <p v-if="script" class="hint">{{ t.skills.runs }} <span class="code">{{ script.runs }}</span></p>
  </TrialDialog>
</template>
