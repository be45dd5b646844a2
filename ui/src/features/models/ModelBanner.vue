<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'

const { fault, needsSetUp, retry } = useDesk().models
const router = useRouter()
const trying = ref(false)

async function tryAgain() {
  trying.value = true
  await retry()
  trying.value = false
}
</script>

<template>
  <div v-if="needsSetUp" class="needed row" data-test="model-needed">
    <p class="grow">{{ t.models.needed }}</p>
    <ElButton size="small" type="primary" data-test="set-up" @click="router.push('/chat')">{{ t.models.setUp }}</ElButton>
  </div>
  <FaultNote v-else-if="fault" :fault="fault" data-test="model-fault">
    <ElButton size="small" :disabled="trying" data-test="model-retry" @click="tryAgain">{{ t.common.tryAgain }}</ElButton>
    <ElButton size="small" @click="router.push('/settings')">{{ t.settings.title }}</ElButton>
    <ElButton size="small" @click="router.push('/monitor?view=checkup')">{{ t.monitor.title }}</ElButton>
  </FaultNote>
</template>

<style scoped>
.needed {
  padding: 10px 14px;
  border-radius: 10px;
  background: var(--warning-soft);
}
</style>
