import { expect, it } from 'vitest'
import { seeded } from '@/testing/random'
import { query } from '@/testing/records'
import { columnStyle, formatNumber } from './cells'
import { drawChart, suitsPie } from './chart'
import { scaleFor, shorten, textWidth } from './scale'

const LETTERS = ['a', 'W', ' ', '华东', '😀', '2024']
const anyNumber = (random: ReturnType<typeof seeded>) => (random.below(20_001) - random.pick([0, 10_000])) * 10 ** (random.below(14) - 7)

it.each([
  ['Year', 2024, '2024'],
  ['入职', 2019, '2019'],
  ['月份', 202403, '202403'],
  ['OrderID', 100234, '100234'],
  ['customer_id', 100234, '100234'],
  ['Invoice No.', 100234, '100234'],
  ['订单号', 100234, '100234'],
  ['Paid', 100234, '100,234'],
  ['count(order_id)', 2024, '2,024'],
  ['Number of orders', 2024, '2,024'],
  ['年薪', 2000, '2,000'],
  ['Rate', 1234.56789, '1,234.56789'],
  ['Code', '00123', '00123'],
])('under %s writes %j as %s', (heading, cell, written) => {
  expect(columnStyle({ columns: [heading], rows: [[cell]], total: 1 }, 0).write(cell)).toBe(written)
})

it('never changes a number by writing it', () => {
  const random = seeded(1)
  for (let round = 0; round < 1000; round++) {
    const number = anyNumber(random)
    const written = formatNumber(number, random.below(3))
    expect(Number(written.replaceAll(',', ''))).toBe(number)
    expect(written).toMatch(/^-?\d{1,3}(,\d{3})*(\.\d+)?(e-\d+)?$/)
  }
})

it('encloses zero and every value in a few round ticks', () => {
  const random = seeded(2)
  for (let round = 0; round < 500; round++) {
    const values = Array.from({ length: random.below(5) }, () => random.pick([0, Number.MIN_VALUE, anyNumber(random)]))
    const { ticks, share } = scaleFor(values)
    expect(ticks).toContain(0)
    expect(ticks.length).toBeLessThanOrEqual(8)
    expect(ticks.filter((tick) => tick !== Number(tick.toPrecision(2)))).toEqual([])
    expect([0, ...values].filter((value) => !(share(value) >= 0 && share(value) <= 1))).toEqual([])
  }
})

it('shortens a label to its room, between whole characters', () => {
  const random = seeded(3)
  for (let round = 0; round < 500; round++) {
    const [whole, room] = [random.text(LETTERS, 20), 12 + random.below(200)]
    const short = shorten(whole, room)
    expect(textWidth(short)).toBeLessThanOrEqual(room)
    const [head = '', tail = ''] = short.split('…')
    expect([whole.startsWith(head), whole.endsWith(tail)]).toEqual([true, true])
    expect(short).not.toMatch(/\p{Cs}/u)
  }
})

it('keeps the end of a long label, where names differ', () => {
  expect(shorten('上海浦东国际贸易公司一部', 7 * 12)).toBe('上海浦…司一部')
})

it('draws one mark for each number, inside the picture', () => {
  const random = seeded(4)
  for (let round = 0; round < 150; round++) {
    const names = Array.from({ length: 1 + random.below(3) }, () => random.text(LETTERS, 30))
    const rows = Array.from({ length: random.below(15) }, () => [random.text(LETTERS, 30), ...names.map(() => random.pick([null, 0, anyNumber(random)]))])
    const table = { columns: ['Label', ...names], rows, total: rows.length }
    const width = 460 + random.below(300)
    for (const kind of suitsPie(table) ? (['bar', 'line', 'pie'] as const) : (['bar', 'line'] as const)) {
      const { shapes, height } = drawChart(kind, query({ table }), width)
      expect(JSON.stringify(shapes)).not.toMatch(/null|NaN|Infinity/)
      const within = (start: unknown = 0, size: unknown = 0, limit = 0) => Number(start) >= 0 && Number(size) >= 0 && Number(start) + Number(size) <= limit + 0.01
      expect(shapes.filter(({ attributes: a }) => !within(a.x ?? a.cx, a.width, width) || !within(a.y ?? a.cy, a.height, height))).toEqual([])
      const marks = shapes.filter(({ tag, tip }) => tag !== 'text' && tip)
      const numbers = rows.flat().filter((cell) => typeof cell === 'number').length
      expect(marks).toHaveLength(kind === 'pie' ? Math.min(numbers, 8) : numbers)
    }
  }
})
