<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import ChoiceBar from '@/components/ChoiceBar.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useDesk } from '@/desk'
import CheckList from '@/features/checks/CheckList.vue'
import CheckupView from '@/features/checkup/CheckupView.vue'
import OverviewView from '@/features/overview/OverviewView.vue'
import { needsAttention } from '@/features/shell/status'
import { t } from '@/i18n'
import CallList from './CallList.vue'
import TurnList from './TurnList.vue'

const VIEWS = { turns: TurnList, calls: CallList, overview: OverviewView, checks: CheckList, checkup: CheckupView }
type View = keyof typeof VIEWS
const isView = (name: unknown): name is View => typeof name === 'string' && Object.hasOwn(VIEWS, name)

const route = useRoute()
const router = useRouter()
const status = useDesk().status.current
const view = computed<View>({
  get: () => (isView(route.query.view) ? route.query.view : 'calls'),
  set: (view) => router.push({ query: { view } }),
})
</script>

<template>
  <PageFrame :title="t.monitor.title" data-test="monitor">
    <template #actions>
      <ChoiceBar v-model="view" name="view" :label="t.monitor.title" :choices="t.monitor.views" />
    </template>
    <div v-if="status" :key="view" class="scroller">
      <button v-if="view !== 'checkup' && needsAttention(status).monitor" type="button" class="trouble" data-test="service-trouble" @click="view = 'checkup'">
        {{ t.monitor.trouble }}
      </button>
      <component :is="VIEWS[view]" />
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
