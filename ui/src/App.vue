<script setup lang="ts">
import { RouterView } from 'vue-router'
import { useDesk } from './desk'
import DropZone from './features/files/DropZone.vue'
import { useAppearance } from './features/shell/appearance'
import SideBar from './features/shell/SideBar.vue'
import StartFault from './features/shell/StartFault.vue'
import ToastList from './features/shell/ToastList.vue'
import { onWindow } from './lib/events'

const desk = useDesk()
const { current: status, fault } = desk.status

useAppearance(status)
onWindow('focus', desk.refresh)

// The web view's own menu offers Back and Reload. It is kept only where it cuts, copies or pastes.
onWindow('contextmenu', (event) => {
  const inField = event.target instanceof Element && event.target.closest('input, textarea')
  if (!inField && !getSelection()?.toString()) event.preventDefault()
})

void desk.start()
</script>

<template>
  <div v-if="status" class="app" data-test="app">
    <SideBar />
    <RouterView />
    <DropZone />
  </div>
  <StartFault v-else-if="fault" :fault="fault" />
  <ToastList />
</template>

<style scoped>
.app {
  display: flex;
  height: 100%;
}
</style>
