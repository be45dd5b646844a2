<script setup lang="ts">
import { computed, ref } from 'vue'
import ChoiceBar from '@/components/ChoiceBar.vue'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import QueryChart from '@/features/query/QueryChart.vue'
import { t } from '@/i18n'
import { useFetched } from '@/lib/fetched'
import { chartsOf } from './charts'
import TallyTable from './TallyTable.vue'

const DAYS = { today: 1, week: 7, month: 30 }
const GROUPS = ['tools', 'servers', 'models'] as const

const { backend } = useDesk()
const period = ref<keyof typeof DAYS>('week')
const { reply: overview, fault } = useFetched(period, (chosen) => backend.call('get_overview', { days: DAYS[chosen] }))
const charts = computed(() => (overview.value ? chartsOf(overview.value) : []))
const groups = computed(() => GROUPS.filter((group) => overview.value?.[group].length))
</script>

<template>
  <div class="sheet stack" data-test="overview">
    <ChoiceBar v-model="period" name="period" :label="t.overview.period" :choices="t.overview.periods" />
    <FaultNote v-if="fault" :fault="fault" data-test="overview-fault" />
    <template v-else-if="overview && groups.length > 0">
      <!-- A chart measures its room once, and has more of it when it is alone. -->
      <div v-if="charts.length > 0" :key="charts.length" class="pair">
        <section v-for="{ name, kind, query } in charts" :key="name" class="card padded stack" :data-test="`chart-${name}`">
          <h2 class="heading">{{ t.overview[name] }}</h2>
          <QueryChart :kind="kind" :query="query" />
        </section>
      </div>
      <TallyTable v-for="group in groups" :key="group" :title="t.overview.groups[group]" :tallies="overview[group]" :all="group === 'tools' ? overview.all : undefined" :data-test="`by-${group}`" />
    </template>
    <p v-else-if="overview" class="nothing hint" data-test="overview-empty">{{ t.overview.none }}</p>
  </div>
</template>
