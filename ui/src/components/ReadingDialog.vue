<script setup lang="ts">
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'
import { ElDialog } from '@/widgets/dialog'

/** A wide dialog of fixed height, so that its buttons stay put from page to page. */
defineProps<{ title: string; name: string }>()
const emit = defineEmits<{ close: [] }>()
</script>

<template>
  <ElDialog model-value :title="title" width="min(860px, 92vw)" :show-close="false" align-center append-to-body @close="emit('close')">
    <div class="stack" :data-test="name">
      <div class="reading"><slot /></div>
      <div class="row">
        <div class="grow"><slot name="pages" /></div>
        <div><slot name="actions" /></div>
        <ElButton :data-test="`${name}-close`" @click="emit('close')">{{ t.common.close }}</ElButton>
      </div>
    </div>
  </ElDialog>
</template>

<style scoped>
.reading {
  display: flex;
  flex-direction: column;
  gap: 8px;
  height: min(560px, 100vh - 190px);
}
</style>
