<script setup lang="ts">
import { ArrowDown, ArrowRight } from '@element-plus/icons-vue'
import { ref } from 'vue'

const props = defineProps<{ label: string; unfolded?: boolean }>()
const open = ref(props.unfolded)
</script>

<template>
  <div>
    <button type="button" class="toggle hint" :aria-expanded="open" data-test="fold" @click="open = !open">
      <component :is="open ? ArrowDown : ArrowRight" class="icon" aria-hidden="true" />
      {{ label }}
    </button>
    <div v-if="open" class="content"><slot /></div>
  </div>
</template>

<style scoped>
.toggle {
  display: flex;
  align-items: center;
  gap: 4px;
  border-radius: 4px;
  outline-offset: 2px;
}

.toggle:hover {
  color: var(--text);
}

.icon {
  width: 12px;
}

.content {
  margin-top: 6px;
}
</style>
