<script setup lang="ts">
import logo from '../../../icons/icon.svg'

defineProps<{ size: number }>()
</script>

<template>
  <img :src="logo" :width="size" :height="size" alt="" draggable="false" />
</template>
