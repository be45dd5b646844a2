<script setup lang="ts">
import { onBeforeUnmount, onMounted, ref, useTemplateRef } from 'vue'
import { onWindow } from '@/lib/events'

const MARGIN = 6

/** The slot holds `MenuItem`s. Choosing one closes the menu and gives focus back to `anchor`. */
const props = defineProps<{ anchor: HTMLElement; label: string }>()
const emit = defineEmits<{ close: [] }>()

const menu = useTemplateRef('menu')
const place = ref({ left: '0', top: '0' })
const items = () => [...(menu.value?.querySelectorAll<HTMLElement>('button:enabled') ?? [])]

onMounted(() => {
  if (!menu.value) return
  const { left, top, bottom } = props.anchor.getBoundingClientRect()
  const { offsetWidth: width, offsetHeight: height } = menu.value
  const fitsBelow = bottom + height + 2 * MARGIN <= window.innerHeight
  place.value = {
    left: `${Math.min(left, window.innerWidth - width - MARGIN)}px`,
    top: `${fitsBelow ? bottom + MARGIN : Math.max(MARGIN, top - height - MARGIN)}px`,
  }
  items()[0]?.focus()
})

onBeforeUnmount(() => {
  if (menu.value?.contains(document.activeElement)) props.anchor.focus()
})

onWindow('resize', () => emit('close'))

function onKey(event: KeyboardEvent) {
  const all = items()
  const at = all.findIndex((item) => item === document.activeElement)
  const moves: Record<string, number> = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }
  const move = moves[event.key]
  if (move !== undefined) all.at(move)?.focus()
  else if (event.key === 'Escape' || event.key === 'Tab') emit('close')
  else return
  event.preventDefault()
}
</script>

<template>
  <Teleport to="body">
    <div class="backdrop" @click="emit('close')" @contextmenu.prevent="emit('close')">
      <div ref="menu" class="menu card" role="menu" :aria-label="label" :style="place" data-test="menu" @keydown="onKey">
        <slot />
      </div>
    </div>
  </Teleport>
</template>

<style scoped>
.backdrop {
  position: fixed;
  z-index: 100;
  inset: 0;
}

.menu {
  position: absolute;
  width: max-content;
  min-width: 160px;
  max-width: 420px;
  max-height: 70vh;
  padding: 4px;
  overflow-y: auto;
  box-shadow: var(--shadow);
}
</style>
