<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue'
import type { Model, Stronger } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import { useDesk } from '@/desk'
import { describeModel } from '@/features/models/describe'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { ElButton } from '@/widgets/button'
import { ElInput } from '@/widgets/input'
import { ElOption, ElSelect } from '@/widgets/select'

const { saved } = defineProps<{ saved: Stronger | null }>()
const emit = defineEmits<{ close: [] }>()
const { backend, models } = useDesk()
const { busy, fault, attempt } = useAttempt()
const address = ref(saved?.server ?? '')
const typedKey = ref('')
const model = ref(saved?.model)
const listed = shallowRef<Model[] | null>(null)

const server = computed(() => address.value.trim() || null)
/** A null key keeps the saved one. The chat model's server has its own. */
const key = computed(() => (server.value && typedKey.value.trim()) || null)
const offered = computed(() => listed.value ?? (server.value ? null : models.list.value?.installed))

// A model that was chosen on one server must not be saved for another.
watch(server, () => {
  listed.value = null
  model.value = undefined
})

const list = () =>
  attempt(async () => {
    const asked = server.value
    const found = await backend.call('list_server_models', { address: asked, key: key.value })
    if (asked !== server.value) return
    listed.value = found
    if (!found.some(({ name }) => name === model.value)) model.value = undefined
  })

async function save() {
  if (!model.value) return
  const stronger = { server: server.value, model: model.value }
  if (await attempt(() => backend.call('choose_stronger', { stronger, key: key.value }))) emit('close')
}
</script>

<template>
  <FormDialog name="stronger-form" :title="t.stronger.chooseTitle" :action="t.common.save" :disabled="busy || !model" :fault="fault" @submit="save" @close="emit('close')">
    <FormField :label="t.models.address" :hint="`${t.stronger.addressHint} ${t.models.connectHint}`">
      <ElInput v-model="address" placeholder="http://192.168.1.20:11434" spellcheck="false" :aria-label="t.models.address" data-first data-test="stronger-address" />
      <p v-if="server" class="caution">{{ t.stronger.mayLeave }}</p>
    </FormField>
    <FormField :label="t.models.key" :hint="server && server === saved?.server ? t.stronger.keyHint : undefined">
      <ElInput v-model="typedKey" type="password" :disabled="!server" :aria-label="t.models.key" data-test="stronger-key" />
    </FormField>
    <FormField :label="t.settings.model" :problem="listed?.length === 0 ? t.stronger.noModels : undefined">
      <div class="row">
        <ElSelect
          v-model="model"
          class="grow"
          :placeholder="offered ? t.form.choose : t.stronger.listFirst"
          :no-data-text="offered ? t.models.none : t.stronger.listFirst"
          :aria-label="t.settings.model"
          data-test="stronger-model"
        >
          <ElOption v-for="one in offered" :key="one.name" :value="one.name" data-test="stronger-model-option" :data-model="one.name">
            <span class="row">{{ one.name }} <span class="hint">{{ describeModel(one) }}</span></span>
          </ElOption>
        </ElSelect>
        <ElButton :disabled="busy" data-test="stronger-list" @click="list">{{ busy ? t.common.loading : t.stronger.list }}</ElButton>
      </div>
    </FormField>
  </FormDialog>
</template>
