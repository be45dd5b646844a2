<script setup lang="ts">
import { computed, ref } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import LongText from '@/components/LongText.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { useFetched } from '@/lib/fetched'
import { ElButton } from '@/widgets/button'

const { backend, toasts } = useDesk()
const tries = ref(0)
const { reply: setups, fault } = useFetched(tries, () => backend.call('get_client_setups', {}))
const chosen = ref(0)
const setup = computed(() => setups.value?.[chosen.value])
</script>

<template>
  <FaultNote v-if="fault" :fault="fault">
    <ElButton size="small" @click="tries++">{{ t.common.tryAgain }}</ElButton>
  </FaultNote>
  <div v-else-if="setup" class="stack">
    <div class="row wrap" role="group" :aria-label="t.clients.program">
      <ElButton
        v-for="({ client }, index) in setups"
        :key="client"
        :type="index === chosen ? 'primary' : 'default'"
        :plain="index === chosen"
        :aria-pressed="index === chosen"
        data-test="client-option"
        :data-client="client"
        @click="chosen = index"
      >
        {{ client }}
      </ElButton>
    </div>
    <div class="row">
      <p class="grow hint" data-test="client-place">{{ say(setup.place) }}</p>
      <ElButton data-test="client-copy" @click="toasts.copy(setup.text)">{{ t.common.copy }}</ElButton>
    </div>
    <LongText :text="setup.text" data-test="client-text" />
  </div>
</template>
