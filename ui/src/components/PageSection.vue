<script setup lang="ts">
defineProps<{ title: string }>()
</script>

<template>
  <section class="stack" :aria-label="title">
    <div class="row wrap">
      <h2 class="grow">{{ title }}</h2>
      <slot name="actions" />
    </div>
    <slot />
  </section>
</template>

<style scoped>
section {
  margin-block: 22px 28px;
}

h2 {
  font-size: 14px;
  font-weight: 600;
}
</style>
