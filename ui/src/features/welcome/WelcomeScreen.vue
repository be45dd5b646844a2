<script setup lang="ts">
import { computed, ref } from 'vue'
import AppLogo from '@/components/AppLogo.vue'
import ChoiceBar from '@/components/ChoiceBar.vue'
import FaultNote from '@/components/FaultNote.vue'
import { useDesk } from '@/desk'
import { WAYS } from '@/features/models/jobs'
import ModelSources from '@/features/models/ModelSources.vue'
import ServerForm from '@/features/models/ServerForm.vue'
import { t } from '@/i18n'
import { ElButton } from '@/widgets/button'

const { jobs, models, status } = useDesk()
const { fault } = models
const chosen = ref(WAYS.find((kind) => jobs.running.has(kind)))
const onlyServers = computed(() => fault.value !== null || status.current.value?.model_server.kind === 'open_ai')
const way = computed(() => chosen.value ?? (onlyServers.value ? 'connect' : 'download'))
</script>

<template>
  <main class="grow" data-test="welcome">
    <div class="column stack">
      <header>
        <AppLogo :size="52" />
        <h1>{{ t.welcome.title }}</h1>
        <p>{{ t.welcome.intro }}</p>
      </header>
      <FaultNote v-if="fault" :fault="fault" notice data-test="welcome-fault">
        <ElButton size="small" data-test="check-again" @click="models.retry">{{ t.welcome.checkAgain }}</ElButton>
      </FaultNote>
      <ChoiceBar class="ways" name="way" :label="t.models.way" :choices="t.models.ways" :model-value="way" @update:model-value="chosen = $event" />
      <ServerForm v-if="way === 'connect'" />
      <ModelSources v-else :way="way" />
    </div>
  </main>
</template>

<style scoped>
main {
  overflow-y: auto;
}

.column {
  max-width: 620px;
  gap: 18px;
  padding-block: clamp(16px, 20vh - 88px, 120px) 24px;
}

header {
  text-align: center;
}

h1 {
  margin-block: 4px;
  font-size: 22px;
  font-weight: 600;
}

header p {
  color: var(--muted);
}

.ways {
  justify-self: center;
}
</style>
