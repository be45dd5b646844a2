<script setup lang="ts">
import { ref } from 'vue'
import type { Skill } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import TypedInput from '@/components/TypedInput.vue'
import { say, t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { sampleTriggers, useSkillChat } from './skills'

defineProps<{ skill: Skill }>()
const emit = defineEmits<{ close: [] }>()
const { busy, fault, attempt } = useAttempt()
const startChat = useSkillChat()
const request = ref('')
</script>

<template>
  <FormDialog
    name="try"
    :title="t.skills.tryNamed(say(skill.title))"
    :action="t.chat.send"
    :disabled="busy"
    :fault="fault"
    @submit="attempt(() => startChat(skill, request))"
    @close="emit('close')"
  >
    <FormField :label="t.skills.sample" :hint="t.skills.sampleHint">
      <TypedInput v-model="request" kind="long" :placeholder="sampleTriggers(skill)[0]" :aria-label="t.skills.sample" data-first data-test="try-request" />
    </FormField>
  </FormDialog>
</template>
