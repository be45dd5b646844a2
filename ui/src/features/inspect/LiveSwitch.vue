<script setup lang="ts">
import { t } from '@/i18n'
import { ElSwitch } from '@/widgets/switch'

const live = defineModel<boolean>({ required: true })
</script>

<template>
  <div class="row wrap">
    <ElSwitch v-model="live" :active-text="t.rerun.live" :aria-label="t.rerun.live" data-test="live" />
    <p :class="live ? 'caution' : 'hint'">{{ t.rerun.liveHints[live ? 'on' : 'off'] }}</p>
  </div>
</template>
