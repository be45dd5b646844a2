<script setup lang="ts">
import type { Fault } from '@/backend/protocol'
import AppLogo from '@/components/AppLogo.vue'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'

defineProps<{ fault: Fault }>()
const { start, openFolder } = useDesk()
</script>

<template>
  <main data-test="start-fault">
    <AppLogo :size="56" />
    <h1>{{ t.shell.cannotStart }}</h1>
    <FaultNote :fault="fault" />
    <div class="row">
      <ElButton data-test="open-data-folder" @click="openFolder('data')">{{ t.common.openDataFolder }}</ElButton>
      <ElButton type="primary" data-test="try-again" @click="start">{{ t.common.tryAgain }}</ElButton>
    </div>
  </main>
</template>

<style scoped>
main {
  display: grid;
  place-content: safe center;
  justify-items: center;
  grid-template-columns: minmax(0, 560px);
  gap: 18px;
  height: 100%;
  padding: 24px;
  overflow-y: auto;
}

h1 {
  font-size: 20px;
  font-weight: 600;
}
</style>
