<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import ChoiceBar from '@/components/ChoiceBar.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useDesk } from '@/desk'
import { needsAttention } from '@/features/shell/status'
import { t } from '@/i18n'
import CallList from './CallList.vue'
import ModelServer from './ModelServer.vue'

const route = useRoute()
const router = useRouter()
const status = useDesk().status.current
const view = computed({
  get: () => (route.query.view === 'services' ? 'services' : 'calls'),
  set: (view) => router.replace({ query: { view } }),
})
</script>

<template>
  <PageFrame :title="t.monitor.title" data-test="monitor">
    <template #actions>
      <ChoiceBar v-model="view" name="view" :label="t.monitor.title" :choices="t.monitor.views" />
    </template>
    <div v-if="status" class="scroller">
      <ModelServer v-if="view === 'services'" :server="status.model_server" />
      <template v-else>
        <button v-if="needsAttention(status).monitor" type="button" class="trouble" data-test="service-trouble" @click="view = 'services'">
          {{ t.monitor.trouble }}
        </button>
        <CallList />
      </template>
    </div>
  </PageFrame>
</template>

<style scoped>
.scroller {
  flex: 1;
  overflow-y: auto;
}

.trouble {
  width: 100%;
  padding: 8px 24px;
  background: var(--bad-soft);
  color: var(--bad);
  font-size: 13px;
}

.trouble:hover {
  text-decoration: underline;
}
</style>
