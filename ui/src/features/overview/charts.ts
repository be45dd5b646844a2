// The overview's daily figures as tables, which the charts of query results can draw.

import type { Chart, JsonValue, Overview, QueryResult } from '@/backend/protocol'
import { MOST_COLOURS } from '@/features/query/drawing'
import { t } from '@/i18n'

export interface DailyChart {
  name: 'daily' | 'speed'
  kind: Chart
  query: QueryResult
}

/** A chart with nothing to show is left out. */
export function chartsOf({ days, all, models }: Overview): DailyChart[] {
  const { day, measures } = t.value.overview

  function byDay(series: string[], cellsOf: (index: number) => JsonValue[]): QueryResult {
    const rows = days.map((date, index) => [date.slice('YYYY-'.length), ...cellsOf(index)])
    return { table: { columns: [day, ...series], rows, total: rows.length }, chart: null, unit: null, working: [], rows_used: null, rows_left_out: 0 }
  }

  const kind = days.length > 1 ? 'line' : 'bar'
  const charts: DailyChart[] = []
  if (all.calls > 0) {
    const query = byDay([measures.calls, measures.failures], (index) => [all.daily[index]?.calls ?? 0, all.daily[index]?.failures ?? 0])
    charts.push({ name: 'daily', kind, query })
  }
  const measured = models.filter(({ daily_speed }) => daily_speed.some((speed) => speed !== null)).slice(0, MOST_COLOURS)
  if (measured.length > 0) {
    const query = byDay(measured.map(({ name }) => name), (index) => measured.map(({ daily_speed }) => rounded(daily_speed[index] ?? null)))
    charts.push({ name: 'speed', kind, query })
  }
  return charts
}

const rounded = (speed: number | null) => (speed === null ? null : Math.round(speed * 10) / 10)
