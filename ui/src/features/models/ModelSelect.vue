<script setup lang="ts">
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { ElOption, ElSelect } from '@/widgets/select'

/** Chooses a model for one run, and changes no setting. An empty name stands for the model in use. */
const chosen = defineModel<string>({ required: true })
const { list } = useDesk().models
</script>

<template>
  <ElSelect v-model="chosen" :empty-values="[undefined]" :aria-label="t.rerun.model" data-test="other-model">
    <ElOption value="" :label="t.rerun.usualModel" data-test="other-model-usual" />
    <ElOption v-for="{ name } in list?.installed" :key="name" :value="name" :label="name" data-test="other-model-option" :data-model="name" />
  </ElSelect>
</template>
