// Files to drop into the window. They lie outside the work folder.

import { mkdirSync, renameSync } from 'node:fs'

import { attempt, built } from '../setup/shell.js'

const PAGES = [
  'Warehouse review\nThe north warehouse handled 48,200 parcels, up from 41,000.\nPicking errors fell after scanners were introduced.',
  'Staffing\nThe team grew from 31 to 38 people.\nNight shifts remain hard to fill.',
  'Recommendations\nLease the neighbouring hall before June.\nReplace the three oldest forklifts.',
]

export function makeReview(pc) {
  mkdirSync(pc.path('desktop'), { recursive: true })
  attempt([built('puppet'), 'pdf', pc.path('desktop/review.pdf'), ...PAGES])
  return pc.path('desktop/review.pdf')
}

/** Kestrel's hundred rows come to 7,494.95, and the last row is a total. */
export async function makeFreight(pc) {
  const cents = Array.from({ length: 300 }, (_, row) => 1000 + row * 43 + (row === 1 ? 6645 : 0))
  const rows = cents.map((cost, row) => `F${row},${['Bluebird', 'Kestrel', 'Osprey'][row % 3]},${(cost / 100).toFixed(2)}`)
  const total = `Total,,${(cents.reduce((sum, cost) => sum + cost) / 100).toFixed(2)}`
  await pc.cli(['call', 'write_file', JSON.stringify({ path: 'freight.xlsx', content: ['Shipment,Carrier,Cost', ...rows, total].join('\n') })])
  renameSync(pc.path('work/freight.xlsx'), pc.path('desktop/freight.xlsx'))
  return pc.path('desktop/freight.xlsx')
}
