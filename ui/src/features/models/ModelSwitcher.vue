<script setup lang="ts">
import { ArrowDown, Check, Setting } from '@element-plus/icons-vue'
import { computed, ref, useTemplateRef } from 'vue'
import { useRouter } from 'vue-router'
import MenuItem from '@/components/MenuItem.vue'
import PopMenu from '@/components/PopMenu.vue'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { describeModel } from './describe'

const { models, status, toasts } = useDesk()
const { list, fault } = models
const router = useRouter()
const button = useTemplateRef('button')
const open = ref(false)
const variable = computed(() => status.fixedBy('model'))
const label = computed(() => list.value?.current ?? (list.value || fault.value ? t.value.models.none : t.value.models.starting))

const choose = (name: string) => toasts.attempt(() => status.change({ setting: 'model', value: name }))
</script>

<template>
  <button
    ref="button"
    type="button"
    class="switcher row hint"
    :title="t.models.choose"
    aria-haspopup="menu"
    :aria-expanded="open"
    data-test="model-switcher"
    @click="open = true"
  >
    <span class="clip">{{ label }}</span>
    <ArrowDown class="icon" aria-hidden="true" />
  </button>
  <PopMenu v-if="open && button" :anchor="button" :label="t.models.choose" @close="open = false">
    <p v-if="variable" class="fixed hint">{{ t.settings.fixed(variable) }}</p>
    <MenuItem
      v-for="model in list?.installed"
      :key="model.name"
      role="menuitemradio"
      :aria-checked="model.name === list?.current"
      :icon="model.name === list?.current ? Check : undefined"
      :disabled="variable !== undefined"
      data-test="model-option"
      :data-model="model.name"
      @click="choose(model.name)"
    >
      <span class="grow clip">{{ model.name }}</span>
      <span class="hint">{{ describeModel(model) }}</span>
    </MenuItem>
    <MenuItem :icon="Setting" data-test="manage-models" @click="router.push('/settings')">{{ t.models.manage }}</MenuItem>
  </PopMenu>
</template>

<style scoped>
.switcher {
  max-width: 45%;
  padding: 5px 10px;
  border-radius: 8px;
}

.switcher:hover {
  background: var(--hover);
}

.switcher .icon {
  width: 12px;
}

.fixed {
  padding: 6px 10px;
}
</style>
