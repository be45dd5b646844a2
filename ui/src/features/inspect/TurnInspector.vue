<script setup lang="ts">
import { ArrowLeft } from '@element-plus/icons-vue'
import { computed, nextTick, shallowRef, useTemplateRef } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import FaultNote from '@/components/FaultNote.vue'
import IconButton from '@/components/IconButton.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useDesk } from '@/desk'
import CallCard from '@/features/calls/CallCard.vue'
import { t } from '@/i18n'
import { idIn, turnPage } from '@/lib/pages'
import { ElButton } from '@/widgets/button'
import CallRecord from './CallRecord.vue'
import DiagnosisCard from './DiagnosisCard.vue'
import { firstFocus, useInspection, type Focus } from './inspection'
import RequestRecord from './RequestRecord.vue'
import RerunList from './RerunList.vue'
import TurnActions from './TurnActions.vue'
import TurnSummary from './TurnSummary.vue'
import TurnWaterfall from './TurnWaterfall.vue'

const { id } = defineProps<{ id: number }>()
const { forms } = useDesk()
const route = useRoute()
const router = useRouter()
const { inspection, fault, running, now, refresh, stop } = useInspection(id)
const mark = useTemplateRef('mark')

const soughtCall = idIn(route.query.call)
const chosen = shallowRef<Focus | null>(soughtCall === null ? null : { request_id: null, call_id: soughtCall })
const focus = computed(() => chosen.value ?? (inspection.value && firstFocus(inspection.value)))
const call = computed(() => inspection.value?.calls.find((call) => call.id === focus.value?.call_id))
const request = computed(() => inspection.value?.requests.find((request) => request.id === focus.value?.request_id))

/** The rerun that is shown beside this turn. It is in the route, so that Back from the rerun's own page returns to it. */
const compared = computed({
  get: () => idIn(route.query.compare),
  set: (compare) => router.replace(turnPage(id, compare === null ? {} : { compare })),
})

async function choose(next: Focus, block: 'start' | 'nearest') {
  chosen.value = next
  await nextTick()
  mark.value?.scrollIntoView({ block })
}

function showRerun(rerunId: number) {
  compared.value = rerunId
  refresh()
}

const back = () => (router.options.history.state.back ? router.back() : router.push('/monitor?view=turns'))
</script>

<template>
  <PageFrame :title="t.inspect.title" data-test="turn-page" :data-turn="id" :data-status="inspection?.turn.status">
    <template #back><IconButton :icon="ArrowLeft" :label="t.inspect.back" data-test="back" @click="back" /></template>
    <template #actions>
      <ElButton v-if="running" data-test="stop" @click="stop">{{ t.inspect.stop }}</ElButton>
      <TurnActions v-else-if="inspection" :inspection="inspection" @rerun="showRerun" />
    </template>
    <div class="scroller">
      <div class="sheet stack">
        <FaultNote v-if="fault" :fault="fault" data-test="inspect-fault">
          <ElButton size="small" data-test="inspect-retry" @click="refresh">{{ t.common.tryAgain }}</ElButton>
        </FaultNote>
        <template v-if="inspection && focus">
          <RerunList v-if="inspection.reruns.length > 0 || compared !== null" v-model="compared" :original="inspection" :now="now" />
          <div class="pair">
            <TurnSummary :inspection="inspection" />
            <DiagnosisCard v-if="inspection.turn.diagnosis" :diagnosis="inspection.turn.diagnosis" @show="choose($event, 'start')" />
          </div>
          <CallCard v-for="asking in inspection.calls.filter(forms.needsUser)" :key="asking.id" :call="asking" />
          <TurnWaterfall v-if="inspection.spans.length > 0" :inspection="inspection" :now="now" :focus="focus" @choose="choose($event, 'nearest')" />
          <div class="records stack">
            <div ref="mark" class="mark" />
            <CallRecord v-if="call" :key="`call ${call.id}`" :call="call" />
            <RequestRecord v-if="request" :key="`request ${request.id}`" :request="request" />
          </div>
        </template>
      </div>
    </div>
  </PageFrame>
</template>

<style scoped>
.scroller {
  flex: 1;
  overflow-y: auto;
}

/* Its least height keeps the page from jumping while the next record is fetched. */
.records {
  position: relative;
  align-content: start;
  min-height: 280px;
}

/* Scrolling to this shows the start of the record, and leaves the waterfall in view. */
.mark {
  position: absolute;
  top: -14px;
  width: 1px;
  height: 280px;
}
</style>
