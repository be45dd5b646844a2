<script setup lang="ts">
import { defineAsyncComponent, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import type { SkillDraft } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'

const SkillEditor = defineAsyncComponent(() => import('./SkillEditor.vue'))

const { sessionId } = defineProps<{ sessionId: string }>()
const { backend, toasts } = useDesk()
const router = useRouter()
const draft = shallowRef<SkillDraft | null>(null)

const begin = () => toasts.attempt(async () => (draft.value = await backend.call('draft_routine', { session_id: sessionId })))
</script>

<template>
  <button type="button" class="link" data-test="save-routine" @click="begin">{{ t.skills.saveRoutine }}</button>
  <SkillEditor v-if="draft" :draft="draft" :advice="t.skills.checkSteps" @saved="router.push('/skills')" @close="draft = null" />
</template>

<style scoped>
.link {
  margin-left: 6px;
}
</style>
