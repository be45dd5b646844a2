<script setup lang="ts">
import { useDesk } from '@/desk'
import ToastItem from './ToastItem.vue'

const { list } = useDesk().toasts
</script>

<template>
  <div class="toasts" aria-live="polite">
    <ToastItem v-for="toast in list" :key="toast.id" :toast="toast" />
  </div>
</template>

<style scoped>
.toasts {
  position: fixed;
  z-index: 3000;
  top: 5px;
  left: 50%;
  display: grid;
  justify-items: center;
  gap: 8px;
  width: 480px;
  translate: -50%;
  pointer-events: none;
}
</style>
