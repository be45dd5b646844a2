<script setup lang="ts">
import { computed, ref } from 'vue'
import ToneTag from '@/components/ToneTag.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { formatBytes } from '@/i18n/format'
import { ElButton } from '@/widgets/button'
import { ElInput } from '@/widgets/input'
import { useDownload } from './download'
import JobState from './JobState.vue'

const { jobs, models } = useDesk()
const download = useDownload()
const { list } = models
const other = ref('')
const suggestions = computed(() => list.value?.suggested.toSorted((a, b) => Number(b.recommended) - Number(a.recommended)) ?? [])

const isInstalled = (name: string) => list.value?.installed.some((model) => [name, `${name}:latest`].includes(model.name))
</script>

<template>
  <div class="stack">
    <p v-if="list" class="hint">{{ t.models.downloadHint(formatBytes(list.memory_bytes)) }}</p>
    <JobState kind="download" />
    <template v-if="!jobs.running.has('download')">
      <div v-for="model in suggestions" :key="model.name" class="model card row" data-test="suggested-model" :data-model="model.name">
        <div class="grow">
          <p class="row wrap">
            <strong>{{ model.title }}</strong>
            <span class="hint">{{ formatBytes(model.bytes) }}</span>
            <ToneTag v-if="model.recommended" tone="busy">{{ t.models.recommended }}</ToneTag>
            <ToneTag v-if="!model.fits" tone="warning">{{ t.models.tooLarge }}</ToneTag>
          </p>
          <p class="hint">{{ say(model.note) }}</p>
        </div>
        <ToneTag v-if="isInstalled(model.name)" tone="good">{{ t.models.installed }}</ToneTag>
        <ElButton
          v-else
          :type="model.recommended ? 'primary' : 'default'"
          :aria-label="`${t.models.download} ${model.title}`"
          data-test="download"
          @click="download(model.name, model.title)"
        >
          {{ t.models.download }}
        </ElButton>
      </div>
      <form class="row" @submit.prevent="download(other.trim())">
        <ElInput v-model="other" :placeholder="t.models.otherName" :aria-label="t.models.otherName" data-test="download-name" />
        <ElButton native-type="submit" :disabled="!other.trim()" data-test="download-other">{{ t.models.download }}</ElButton>
      </form>
    </template>
  </div>
</template>

<style scoped>
.model {
  gap: 16px;
  padding: 10px 14px;
}

strong {
  font-weight: 600;
}
</style>
