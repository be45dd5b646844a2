<script setup lang="ts">
defineProps<{ title: string }>()
</script>

<template>
  <main class="page">
    <header class="row">
      <slot name="back" />
      <h1 class="grow clip" data-test="page-title">{{ title }}</h1>
      <slot name="actions" />
    </header>
    <slot />
  </main>
</template>

<style scoped>
.page {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}

header {
  flex: none;
  height: 52px;
  padding-inline: 24px 16px;
  border-bottom: 1px solid var(--line);
}

h1 {
  font-size: 15px;
  font-weight: 600;
}
</style>
