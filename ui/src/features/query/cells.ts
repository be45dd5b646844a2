// How a table's cells are written. No digit is ever dropped: the engine's figures are exact.

import type { JsonValue, Table } from '@/backend/protocol'

const COMPUTED = /\b(sum|total|count|average|avg|mean|number of)\b|合计|总计|总和|求和|计数|平均/
const IDENTIFIER = /(\b(id|no|number|code|zip|postcode|phone|tel|mobile|sku|ref|account|invoice|row)|[#号码]|邮编|电话|手机)[.:)）\s]*$/
const QUANTITY = /\b(amount|price|cost|sales|salary|quantity|qty)\b|[额价量费薪]/
const PERIOD = /\b(year|month|date|day|period)\b|[年月日期]/

/** Shorter fractions are padded with zeros up to this many places, so that money lines up. */
const MOST_PADDED_PLACES = 2

export interface ColumnStyle {
  numeric: boolean
  write: (cell: JsonValue | undefined) => string
}

export function columnStyle({ columns, rows }: Table, column: number): ColumnStyle {
  const cells = rows.map((row) => row[column] ?? null).filter((cell) => cell !== null)
  const numbers = cells.filter((cell) => typeof cell === 'number')
  const numeric = numbers.length > 0 && numbers.length * 2 >= cells.length
  if (holdsNames(columns[column] ?? '', numbers)) return { numeric, write: asText }

  const longest = Math.max(0, ...numbers.map((number) => String(number).split('.')[1]?.length ?? 0))
  const places = longest <= MOST_PADDED_PLACES ? longest : 0
  return { numeric, write: (cell) => (typeof cell === 'number' ? formatNumber(cell, places) : asText(cell)) }
}

/** With thousands separators, and at least `places` decimals. */
export function formatNumber(number: number, places = 0): string {
  const written = String(number)
  if (written.includes('e')) return written
  const [whole = '', fraction = ''] = written.split('.')
  const decimals = fraction.padEnd(places, '0')
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + (decimals && `.${decimals}`)
}

export function asText(cell: JsonValue | undefined): string {
  return typeof cell === 'string' ? cell : cell === null || cell === undefined ? '' : JSON.stringify(cell)
}

/** Whether the numbers are years, dates or IDs, which name something and count nothing. */
function holdsNames(heading: string, numbers: number[]): boolean {
  const words = heading.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ').toLowerCase()
  if (COMPUTED.test(words) || !numbers.every((number) => Number.isInteger(number) && number >= 0)) return false
  if (IDENTIFIER.test(words)) return true
  if (QUANTITY.test(words)) return false
  const spelling = PERIOD.test(words) ? /^(1\d|2[01])\d\d((0[1-9]|1[0-2])([0-3]\d)?)?$/ : /^(19|20)\d\d$/
  return numbers.every((number) => spelling.test(String(number)))
}
