<script setup lang="ts">
import type { Change } from '@/backend/protocol'
import { t } from '@/i18n'

defineProps<{ changes: Change[] }>()
</script>

<template>
  <div class="changes card" tabindex="0">
    <table>
      <thead>
        <tr>
          <th v-for="heading in t.call.changes" :key="heading" scope="col" class="hint">{{ heading }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ place, before, after }, index) in changes" :key="index" data-test="change">
          <th scope="row" class="hint">{{ place }}</th>
          <td><del v-if="before">{{ before }}</del></td>
          <td><ins v-if="after">{{ after }}</ins></td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.changes {
  max-height: 240px;
  overflow-y: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 13px;
}

th,
td {
  min-width: 6em;
  padding: 4px 10px;
  font-weight: 400;
  overflow-wrap: anywhere;
  text-align: start;
  vertical-align: top;
  white-space: pre-wrap;
}

tbody tr {
  border-top: 1px solid var(--line);
}

del {
  color: var(--bad);
}

ins {
  color: var(--good);
  text-decoration: none;
}
</style>
