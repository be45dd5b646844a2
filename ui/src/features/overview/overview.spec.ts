import { expect, it } from 'vitest'
import { overview, tally } from '@/testing/records'
import { all, click, find, openWindow } from '@/testing/window'

it('charts the days, tabulates each group, and flags a tool whose failures rise', async () => {
  const used = overview({
    all: tally({ calls: 1210, failures: 7, daily: [{ calls: 1200, failures: 1 }, { calls: 10, failures: 6 }] }),
    tools: [tally({ name: 'read_file', calls: 1200, failures: 1, median_ms: 40, p95_ms: 2500 }), tally({ name: 'lookup', calls: 10, failures: 6, rising: true })],
    models: [tally({ name: 'small', calls: 5, speed: 12.34, daily_speed: [null, 12.34] })],
  })
  const { sent } = await openWindow('/monitor?view=overview', { get_overview: ({ days }) => (days === 1 ? overview() : used) })
  expect(find('tally').findAll('td').map((cell) => cell.text())).toEqual(['1,200', '1', '40 ms', '2.5 s'])
  expect([all('rising').length, find('tally', '[data-name="lookup"] [data-test="rising"]').exists()]).toEqual([1, true])
  expect(find('chart-daily').text()).toContain('03-02 · Failures: 6')
  expect(find('chart-speed').text()).toContain('03-02 · small: 12.3')
  expect(find('by-servers').exists()).toBe(false)

  await click('period-today', ' input')
  expect([sent('get_overview'), find('overview-empty').exists()]).toEqual([[{ days: 7 }, { days: 1 }], true])
})
