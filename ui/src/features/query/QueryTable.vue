<script setup lang="ts">
import { computed } from 'vue'
import type { Table } from '@/backend/protocol'
import { t } from '@/i18n'
import { asText, columnStyle } from './cells'

/** In a `numbered` table, each row starts with its number in the sheet. */
const { table, numbered } = defineProps<{ table: Table; numbered?: boolean }>()

const styles = computed(() =>
  table.columns.map((_, column) => (numbered && column === 0 ? { numeric: true, write: asText } : columnStyle(table, column))),
)
</script>

<template>
  <div class="frame" tabindex="0">
    <table>
      <thead>
        <tr>
          <th v-for="(name, column) in table.columns" :key="column" scope="col" :class="{ numeric: styles[column]?.numeric }">{{ name }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in table.rows" :key="index">
          <td v-for="({ numeric, write }, column) in styles" :key="column" :class="{ numeric }">
            <div>{{ write(row[column]) }}</div>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="table.rows.length === 0" class="hint">{{ t.query.noRows }}</p>
  </div>
</template>

<style scoped>
.frame {
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: 8px;
}

table {
  min-width: 100%;
  border-spacing: 0;
  font-size: 13px;
}

th,
td,
p {
  padding: 5px 12px;
  text-align: start;
  vertical-align: top;
}

th {
  position: sticky;
  top: 0;
  background: var(--sunken);
  font-weight: 600;
  white-space: nowrap;
}

td {
  border-top: 1px solid var(--line);
}

/* Otherwise a wide table squeezes Chinese down to one character a line. */
td > div {
  width: max-content;
  max-width: 28em;
  overflow-wrap: anywhere;
}

.numeric {
  font-variant-numeric: tabular-nums;
  text-align: end;
}

.numeric > div {
  margin-left: auto;
}
</style>
