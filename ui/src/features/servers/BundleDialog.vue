<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import type { Bundle } from '@/backend/protocol'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import LongText from '@/components/LongText.vue'
import SchemaForm from '@/components/SchemaForm.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'

const { path, bundle } = defineProps<{ path: string; bundle: Bundle }>()
const emit = defineEmits<{ close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const form = useTemplateRef('form')
const words = computed(() => t.value.servers.bundle)
const facts = computed(() => [bundle.author && words.value.author(bundle.author), bundle.version && words.value.version(bundle.version)].filter(Boolean))

async function install() {
  const values = form.value?.read()
  if (values && (await attempt(() => backend.call('install_bundle', { path, values })))) emit('close')
}
</script>

<template>
  <FormDialog name="bundle" :title="bundle.title || bundle.name" :action="busy ? words.installing : words.install" :disabled="busy" :fault="fault" @submit="install" @close="emit('close')">
    <p class="hint" data-test="bundle-facts">{{ facts.join(' · ') }}</p>
    <p v-if="bundle.description">{{ bundle.description }}</p>
    <FormField :label="words.runs" :hint="t.common.trust"><LongText :text="bundle.runs" data-test="bundle-runs" /></FormField>
    <p v-if="bundle.replaces" class="caution" data-test="bundle-replaces">{{ words.replaces(bundle.name) }}</p>
    <SchemaForm ref="form" :schema="bundle.form" />
  </FormDialog>
</template>
