<script setup lang="ts">
import { computed } from 'vue'
import FoldOut from '@/components/FoldOut.vue'
import LongText from '@/components/LongText.vue'
import { t } from '@/i18n'
import { cutFrom } from './diff'

const { whole, shortened } = defineProps<{ whole: string; shortened: string }>()
const cut = computed(() => cutFrom(whole, shortened))
</script>

<template>
  <FoldOut v-if="cut" :label="t.inspect.cut(cut.length)" unfolded data-test="call-cut"><LongText :text="cut" /></FoldOut>
</template>
