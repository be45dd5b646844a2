<script setup lang="ts">
import FoldOut from '@/components/FoldOut.vue'
import PageSection from '@/components/PageSection.vue'
import { t } from '@/i18n'
import ClientSetups from './ClientSetups.vue'
</script>

<template>
  <PageSection :title="t.clients.title" data-test="clients">
    <FoldOut class="card padded" :label="t.clients.show"><ClientSetups /></FoldOut>
  </PageSection>
</template>
