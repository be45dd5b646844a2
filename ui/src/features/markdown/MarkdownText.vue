<script setup lang="ts">
import { computed, defineAsyncComponent, ref } from 'vue'
import { useDesk } from '@/desk'
import { renderBlocks } from './render'
import './markdown.css'

const LinkDialog = defineAsyncComponent(() => import('./LinkDialog.vue'))

const props = defineProps<{ text: string }>()
const { toasts } = useDesk()
const blocks = computed(() => renderBlocks(props.text))
const link = ref<string>()

function followLink({ target }: Event) {
  if (target instanceof Element) link.value ??= target.closest<HTMLElement>('[data-link]')?.dataset.link
}

function onClick(event: MouseEvent) {
  const button = event.target instanceof Element ? event.target.closest('[data-copy]') : null
  if (button) void toasts.copy(button.closest('.code')?.querySelector('code')?.textContent ?? '')
  else followLink(event)
}
</script>

<template>
  <div class="markdown" @click="onClick" @keydown.enter="followLink">
    <!-- eslint-disable-next-line vue/no-v-html -- renderBlocks escapes everything that the model wrote. -->
    <div v-for="(html, index) in blocks" :key="index" class="block" v-html="html" />
    <LinkDialog v-if="link" :url="link" @close="link = undefined" />
  </div>
</template>
