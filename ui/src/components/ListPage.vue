<script setup lang="ts">
import PageFrame from './PageFrame.vue'

/** A page that is one scrolling column, under a line that says what it is for. */
defineProps<{ title: string; intro: string }>()
</script>

<template>
  <PageFrame :title="title">
    <template #actions><slot name="actions" /></template>
    <div class="scroller">
      <div class="column stack">
        <p class="hint">{{ intro }}</p>
        <slot />
      </div>
    </div>
  </PageFrame>
</template>

<style scoped>
.scroller {
  overflow-y: auto;
}

.column {
  padding-block: 22px;
}

:slotted(.none) {
  padding-block: 48px;
  text-align: center;
}
</style>
