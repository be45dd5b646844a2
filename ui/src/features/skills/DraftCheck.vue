<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue'
import type { SkillDraft } from '@/backend/protocol'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useFetched } from '@/lib/fetched'

/** A pause in typing, so that a half-written line is not called a mistake. */
const PAUSE_MS = 400

const { draft } = defineProps<{ draft: SkillDraft }>()
const { backend } = useDesk()
const settled = shallowRef(draft)
const { reply: skill, fault } = useFetched(settled, (draft) => backend.call('check_skill', { draft }))
const errors = computed(() => (fault.value ? [fault.value] : skill.value?.errors))

watch(
  () => draft,
  (latest, _, onCleanup) => {
    const timer = setTimeout(() => (settled.value = latest), PAUSE_MS)
    onCleanup(() => clearTimeout(timer))
  },
)
</script>

<template>
  <div class="check stack" data-test="skill-check">
    <p v-if="errors?.length === 0" class="fine" role="status" data-test="skill-fine">{{ t.skills.editor.fine }}</p>
    <FaultNote v-for="(error, index) in errors" :key="index" :fault="error" unfolded data-test="skill-check-fault" />
  </div>
</template>

<style scoped>
.check {
  flex: none;
  min-height: 21px;
  max-height: 45%;
  overflow-y: auto;
}

.fine {
  color: var(--good);
}
</style>
