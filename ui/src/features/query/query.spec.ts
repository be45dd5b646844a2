import { expect, it, vi } from 'vitest'
import type { QueryResult } from '@/backend/protocol'
import { call, chat, fault, query, text } from '@/testing/records'
import { click, find, openWindow, texts, type Script } from '@/testing/window'

const show = (fields: Partial<QueryResult>, script: Script = {}) =>
  openWindow('/chat/a', { get_chat: () => chat({ calls: [call({ label: text('Sales: by region'), query: query(fields) })] }), ...script })

const cells = (name: string) => find(name).findAll('td').map((cell) => cell.text())

it('shows a single figure with its unit and its working', async () => {
  await show({ table: { columns: ['Sum'], rows: [[1234567.89]], total: 1 }, unit: '万元', working: [text('Sheet Q3')] })
  expect([texts('query-figure'), texts('working')]).toEqual([['1,234,567.89 万元'], ['Sheet Q3']])
  expect(['query-table', 'rows-used', 'rows-left-out', 'save-chart'].flatMap(texts)).toEqual([])
})

it('shows a table as text, and says when it is only the start', async () => {
  await show({ table: { columns: ['Name', 'Year', 'Sales'], rows: [['<i>A</i>', 2024, 1200.5], [null, 2025, -0.25]], total: 1500 } })
  expect(cells('query-table')).toEqual(['<i>A</i>', '2024', '1,200.50', '', '2025', '-0.25'])
  expect(texts('query-notes')).toEqual(['First 2 of 1,500 rows'])
  expect(find('query-view-bar').exists()).toBe(false)
})

it('switches between the charts and the table', async () => {
  await show({ chart: 'bar' })
  expect(find('query-chart').findAll('rect')).toHaveLength(2)
  await click('query-view-line', ' input')
  expect(find('query-chart').findAll('circle')).toHaveLength(2)
  await click('query-view-pie', ' input')
  expect(find('query-chart').text()).toContain('55.1%')
  await click('query-view-table', ' input')
  expect(cells('query-table')).toEqual(['East', '1,200.5', 'North', '980.0'])
})

it.each([
  ['a negative value', { columns: ['k', 'v'], rows: [['a', 2], ['b', -1]], total: 2 }],
  ['two series', { columns: ['k', 'v', 'w'], rows: [['a', 2, 1]], total: 1 }],
  ['only zeros', { columns: ['k', 'v'], rows: [['a', 0]], total: 1 }],
  ['rows missing', { columns: ['k', 'v'], rows: [['a', 2]], total: 9 }],
])('offers no pie with %s', async (_, table) => {
  await show({ chart: 'pie', table })
  expect([find('query-view-pie').exists(), find('query-chart').attributes('data-kind')]).toEqual([false, 'bar'])
})

it('pages through the rows used, however long the engine makes a page', async () => {
  const { sent } = await show({ rows_used: 3 }, {
    get_rows: ({ offset }) => ({ columns: ['行', 'Amount'], rows: [[1001, 5], [1002, 6], [1003, 7000]].slice(offset, offset + 2), total: 3 }),
  })
  await click('rows-used')
  await click('rows-next')
  expect(cells('rows-dialog')).toEqual(['1003', '7,000'])
  expect(find('rows-dialog').text()).toContain('3–3 of 3')
  expect(find('rows-next').element.disabled).toBe(true)
  await click('rows-previous')
  expect(sent('get_rows')).toEqual([0, 2, 0].map((offset) => ({ call_id: 1, rows: 'used', offset })))
})

it('says why the rows left out cannot be shown', async () => {
  const { sent } = await show({ rows_left_out: 2 }, { get_rows: () => Promise.reject(fault('file_changed')) })
  await click('rows-left-out')
  expect(sent('get_rows')).toMatchObject([{ rows: 'left_out' }])
  expect(find('rows-dialog').text()).toContain('Cause: file_changed')
})

it('saves the table only where the user chooses', async () => {
  const { native, sent } = await show({})
  await click('save-table')
  native.mockResolvedValue('/out.xlsx')
  await click('save-table')
  expect(native).toHaveBeenLastCalledWith({ action: 'pick_export_file', name: 'Sales by region.xlsx' })
  expect(sent('save_table')).toEqual([{ call_id: 1, path: '/out.xlsx' }])
})

it('saves the chart as a picture on white', async () => {
  const context = { fillStyle: '', fillRect: vi.fn(), drawImage: vi.fn() }
  HTMLImageElement.prototype.decode = async () => undefined
  vi.spyOn(HTMLCanvasElement.prototype, 'getContext').mockReturnValue(context as never)
  vi.spyOn(HTMLCanvasElement.prototype, 'toDataURL').mockReturnValue('data:image/png;base64,UE5H')
  const { native, sent } = await show({ chart: 'bar' })
  native.mockResolvedValue('/out.png')
  await click('save-chart')
  expect(context.fillStyle).toBe('#fff')
  expect(context.drawImage.mock.lastCall?.[0].src).toMatch(/^data:image\/svg\+xml.*North/)
  expect(native).toHaveBeenCalledWith({ action: 'pick_export_file', name: 'Sales by region.png' })
  expect(sent('save_picture')).toEqual([{ path: '/out.png', base64: 'UE5H' }])
})
