<script setup lang="ts">
import { computed } from 'vue'
import type { Repair } from '@/backend/protocol'
import { t } from '@/i18n'
import { diff } from './diff'

const TAGS = { same: 'span', removed: 'del', added: 'ins' }

const { repair } = defineProps<{ repair: Repair }>()
const sides = computed(() => {
  const pieces = diff(repair.before, repair.after)
  const without = (left: string) => pieces.filter(({ kind }) => kind !== left)
  return [{ name: 'before' as const, pieces: without('added') }, { name: 'after' as const, pieces: without('removed') }].filter(({ pieces }) => pieces.length > 0)
})
</script>

<template>
  <div class="repair" data-test="repair">
    <p class="what">{{ repair.what }}</p>
    <template v-for="{ name, pieces } in sides" :key="name">
      <span class="side hint">{{ t.call.changes[name] }}</span>
      <p class="text code" tabindex="0" :data-test="`repair-${name}`">
        <component :is="TAGS[kind]" v-for="({ kind, text }, index) in pieces" :key="index">{{ text }}</component>
      </p>
    </template>
  </div>
</template>

<style scoped>
.repair {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 4px 10px;
  overflow-wrap: anywhere;
}

.what {
  grid-column: 1 / -1;
  font-size: 13px;
}

.side {
  padding-top: 5px;
}

.text {
  max-height: 160px;
  padding: 6px 10px;
  overflow-y: auto;
  border-radius: 6px;
  background: var(--hover);
  white-space: pre-wrap;
}

del,
ins {
  background: color-mix(in srgb, currentcolor 18%, transparent);
  text-decoration: none;
}

del {
  color: var(--bad);
}

ins {
  color: var(--good);
}
</style>
