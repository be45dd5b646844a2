<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue'
import FaultNote from '@/components/FaultNote.vue'
import PageTurner from '@/components/PageTurner.vue'
import ReadingDialog from '@/components/ReadingDialog.vue'
import { useDesk } from '@/desk'
import { say, t } from '@/i18n'
import { useFetched } from '@/lib/fetched'
import { fileName } from '@/lib/paths'
import { ElButton } from '@/widgets/button'
import { splitAtQuote } from './quote'

/** It opens at `part`, and points out `quote` there. */
const props = defineProps<{ sessionId: string | null; path: string; part?: number | null; quote?: string | null }>()
const emit = defineEmits<{ close: [] }>()
const { backend, openFile } = useDesk()
const wanted = ref(props.part ?? 0)
const { reply: passage, fault } = useFetched(wanted, (part) => backend.call('get_passage', { session_id: props.sessionId, path: props.path, part }))

const pieces = computed(() => {
  const cited = passage.value?.part === (props.part ?? 0)
  return splitAtQuote(passage.value?.text ?? '', cited ? (props.quote ?? '') : '')
})

const mark = useTemplateRef('mark')
watch(mark, (element) => element?.scrollIntoView({ block: 'center' }), { flush: 'post' })
</script>

<template>
  <ReadingDialog name="passage" :title="fileName(path)" @close="emit('close')">
    <FaultNote v-if="fault" :fault="fault" />
    <p v-else-if="!passage" class="hint">{{ t.common.loading }}</p>
    <template v-else>
      <h3 data-test="passage-position">{{ say(passage.position) }}</h3>
      <p v-if="!passage.text.trim()" class="hint">{{ t.files.blank }}</p>
      <pre v-else :key="passage.part" tabindex="0" data-test="passage-text">{{ pieces[0] }}<mark v-if="pieces[1]" ref="mark">{{ pieces[1] }}</mark>{{ pieces[2] }}</pre>
      <p v-if="passage.abridged" class="hint" data-test="passage-abridged">{{ t.files.abridged }}</p>
    </template>
    <template #pages>
      <PageTurner v-if="passage && passage.parts > 1" v-model="wanted" name="passage" :pages="passage.parts">{{ wanted + 1 }} / {{ passage.parts }}</PageTurner>
    </template>
    <template #actions>
      <ElButton data-test="passage-open" @click="openFile(sessionId, path)">{{ t.files.openOutside }}</ElButton>
    </template>
  </ReadingDialog>
</template>

<style scoped>
h3 {
  color: var(--muted);
  font-size: 13px;
  font-weight: 600;
}

pre {
  flex: 1;
  padding: 12px 16px;
  overflow-y: auto;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--sunken);
  font: 14px/1.7 var(--font);
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

mark {
  border-radius: 2px;
  background: color-mix(in srgb, #f5c518 40%, transparent);
  color: inherit;
}
</style>
