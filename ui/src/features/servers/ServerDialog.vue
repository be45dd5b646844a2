<script setup lang="ts">
import { computed, reactive } from 'vue'
import type { ServerSetup } from '@/backend/protocol'
import ChoiceBar from '@/components/ChoiceBar.vue'
import FormDialog from '@/components/FormDialog.vue'
import FormField from '@/components/FormField.vue'
import TypedInput from '@/components/TypedInput.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { useAttempt } from '@/lib/attempt'
import { emptySetup, formOf, hasBadTimeout, isComplete, setupOf } from './setup'
import VariableRows from './VariableRows.vue'

/** Adds a server, starting from `setup` if there is one, or changes the server that it `replaces`. */
const { setup = emptySetup(), replaces = null } = defineProps<{ setup?: ServerSetup; replaces?: string | null }>()
const emit = defineEmits<{ saved: []; close: [] }>()
const { backend } = useDesk()
const { busy, fault, attempt } = useAttempt()
const form = reactive(formOf(setup, replaces !== null))
const words = computed(() => t.value.servers.form)

async function save() {
  if (await attempt(() => backend.call('save_server', { setup: setupOf(form, setup), replaces }))) emit('saved')
}
</script>

<template>
  <FormDialog
    name="server-form"
    :title="replaces === null ? t.servers.add : t.common.editNamed(replaces)"
    :action="t.common.save"
    :disabled="busy || !isComplete(form)"
    :fault="fault"
    @submit="save"
    @close="emit('close')"
  >
    <FormField :label="words.name" required>
      <TypedInput v-model="form.name" kind="text" :aria-label="words.name" data-first data-test="server-name" />
    </FormField>
    <ChoiceBar v-model="form.kind" name="server-kind" :label="words.kind" :choices="words.kinds" />
    <template v-if="form.kind === 'program'">
      <FormField :label="words.command" :hint="words.commandHint" required>
        <TypedInput v-model="form.command" kind="file" :aria-label="words.command" data-test="server-command" />
      </FormField>
      <FormField :label="words.args">
        <TypedInput v-model="form.args" kind="long" :aria-label="words.args" data-test="server-args" />
      </FormField>
      <FormField :label="words.cwd">
        <TypedInput v-model="form.cwd" kind="directory" :aria-label="words.cwd" data-test="server-cwd" />
      </FormField>
    </template>
    <template v-else>
      <FormField :label="words.url" required>
        <TypedInput v-model="form.url" kind="text" placeholder="http://192.168.1.20:8000/mcp" :aria-label="words.url" data-test="server-url" />
      </FormField>
      <FormField :label="words.token">
        <div class="row">
          <TypedInput v-model="form.token.value" kind="password" :placeholder="form.token.stored ? t.models.keyKept : ''" :aria-label="words.token" data-test="server-token" />
          <button v-if="form.token.stored" type="button" class="link" data-test="server-token-remove" @click="form.token.stored = false">{{ words.removeToken }}</button>
        </div>
      </FormField>
    </template>
    <VariableRows :key="form.kind" v-model="form.variables[form.kind]" :label="words.variables[form.kind]" />
    <FormField :label="words.timeout" :problem="hasBadTimeout(form) ? words.badTimeout : undefined">
      <TypedInput v-model="form.timeout" kind="integer" :aria-label="words.timeout" data-test="server-timeout" />
    </FormField>
  </FormDialog>
</template>
