// Lays a table out as a chart. The first column holds the labels, and each other one a series.

import type { Chart, QueryResult, Table } from '@/backend/protocol'
import { t } from '@/i18n'
import { asText, columnStyle, formatNumber } from './cells'
import { colour, GAP, heading, key, label, LINE_HEIGHT, MOST_COLOURS, rule, type Drawing, type Shape } from './drawing'
import { scaleFor, textWidth, widest } from './scale'

const PLOT_HEIGHT = 200
const WIDEST_COLUMN = 56
const WIDEST_LINE_LABEL = 110

/** A cell with a number in it. An empty cell has no point, and is never drawn as zero. */
interface Point {
  row: number
  series: number
  value: number
  written: string
  tip: string
}

interface Plot {
  labels: string[]
  names: string[]
  points: Point[]
  width: number
  top: number
}

/** A pie shows shares of a whole, so it needs every row of one series with nothing below zero. */
export function suitsPie({ columns, rows, total }: Table): boolean {
  const values = rows.map((row) => row[1]).filter((cell) => typeof cell === 'number')
  return columns.length === 2 && rows.length === total && values.every((value) => value >= 0) && values.some((value) => value > 0)
}

/** The unit, and how much of the result is shown. */
export function notesOn({ table: { rows, total }, unit }: QueryResult): string[] {
  const words = t.value.query
  return [...(unit ? [words.unit(unit)] : []), ...(rows.length < total ? [words.first(rows.length, total)] : [])]
}

export function drawChart(kind: Chart, query: QueryResult, width: number): Drawing {
  const { table } = query
  const names = table.columns.slice(1)
  const labels = table.rows.map(([first]) => asText(first) || t.value.query.blank)
  const points = names.flatMap((name, series) => {
    const { write } = columnStyle(table, series + 1)
    return table.rows.flatMap(({ [series + 1]: value }, row) =>
      typeof value === 'number' ? [{ row, series, value, written: write(value), tip: `${labels[row]} · ${name}: ${write(value)}` }] : [],
    )
  })

  const head = names.length > 1 ? heading(names, notesOn(query), width) : heading([], [...names, ...notesOn(query)], width)
  const body = { bar: bars, line: lines, pie }[kind]({ labels, names, points, width, top: head.height })
  return { height: Math.ceil(body.height), shapes: [...head.shapes, ...body.shapes] }
}

/** Axes with the values going up, and a band across for each row. */
function upright({ labels, points, width, top }: Plot) {
  const { ticks, share } = scaleFor(points.map(({ value }) => value))
  const left = widest(ticks.map((tick) => formatNumber(tick))) + GAP
  const band = (width - left) / Math.max(1, labels.length)
  const bottom = top + 2 * GAP + PLOT_HEIGHT
  const x = (row: number) => left + band * (row + 0.5)
  const y = (value: number) => bottom - share(value) * PLOT_HEIGHT
  const grid = ticks.flatMap((tick) => [rule(tick, left, y(tick), width, y(tick)), label(formatNumber(tick), left - GAP, y(tick), 'end')])
  // The figure of a negative column hangs below it, above the labels.
  const labelY = bottom + 2 * GAP + (points.some(({ value }) => value < 0) ? GAP : 0)
  return { band, x, y, grid, labelY, height: labelY + LINE_HEIGHT / 2 }
}

/** Upright columns where every label and figure fits. Otherwise the bars lie down, which gives text a line each. */
function bars(plot: Plot): Drawing {
  const { labels, names, points } = plot
  const { band, x, y, grid, labelY, height } = upright(plot)
  const slot = (band * 0.85) / names.length
  const figure = widest(points.map(({ written }) => written))
  if (widest(labels) > band - GAP || figure > slot) return lyingBars(plot)

  const pitch = Math.min(slot, Math.max(figure, WIDEST_COLUMN) + 4)
  const width = Math.min(pitch - 2, WIDEST_COLUMN)
  const columns = points.flatMap(({ row, series, value, written, tip }): Shape[] => {
    const centre = x(row) + (series - (names.length - 1) / 2) * pitch
    const box = { x: centre - width / 2, y: Math.min(y(0), y(value)), width, height: Math.abs(y(value) - y(0)) }
    return [{ tag: 'rect', attributes: { ...box, fill: colour(series) }, tip }, label(written, centre, y(value) + (value < 0 ? 9 : -9), 'middle')]
  })
  return { height, shapes: [...grid, ...columns, ...labels.map((text, row) => label(text, x(row), labelY, 'middle'))] }
}

function lyingBars({ labels, names, points, width, top }: Plot): Drawing {
  const pitch = names.length > 1 ? 15 : 18
  const band = pitch * names.length + GAP
  const room = Math.min(widest(labels), width * 0.35)
  const figures = (side: Point[]) => widest(side.map(({ written }) => written)) + GAP
  const left = room + figures(points.filter(({ value }) => value < 0))
  const length = Math.max(1, width - left - figures(points.filter(({ value }) => value >= 0)))
  const values = points.map(({ value }) => value)
  const least = Math.min(0, ...values)
  const span = Math.max(0, ...values) - least || 1
  const x = (value: number) => left + ((value - least) / span) * length
  const height = top + band * labels.length

  const shapes = points.flatMap(({ row, series, value, written, tip }): Shape[] => {
    const y = top + band * row + GAP / 2 + pitch * series
    const box = { x: Math.min(x(0), x(value)), y: y + 1, width: Math.abs(x(value) - x(0)), height: pitch - 2 }
    const figure = label(written, x(value) + (value < 0 ? -4 : 4), y + pitch / 2, value < 0 ? 'end' : 'start')
    return [{ tag: 'rect', attributes: { ...box, fill: colour(series) }, tip }, figure]
  })
  const rows = labels.map((text, row) => label(text, room, top + band * (row + 0.5), 'end', room))
  return { height, shapes: [rule(0, x(0), top, x(0), height), ...shapes, ...rows] }
}

function lines(plot: Plot): Drawing {
  const { labels, names, points, width } = plot
  const { band, x, y, grid, labelY, height } = upright(plot)

  const paths = names.map((_, series): Shape => {
    const own = points.filter((point) => point.series === series)
    const steps = own.map(({ row, value }, index) => `${own[index - 1]?.row === row - 1 ? 'L' : 'M'}${x(row)} ${y(value)}`)
    return { tag: 'path', attributes: { d: steps.join(''), fill: 'none', stroke: colour(series), 'stroke-width': 2, 'stroke-linejoin': 'round' } }
  })
  const dots = points.map(({ row, series, value, tip }): Shape => ({
    tag: 'circle', attributes: { cx: x(row), cy: y(value), r: band > 12 ? 3.5 : 1.5, fill: colour(series) }, tip,
  }))

  // Labels that would collide are thinned out, and those at the ends are moved inside the picture.
  const every = Math.ceil((Math.min(widest(labels), WIDEST_LINE_LABEL) + 2 * GAP) / band)
  const room = Math.min(every * band - GAP, width)
  const rows = labels.flatMap((text, row) => {
    const half = Math.min(textWidth(text), room) / 2
    const overhangs = x(row) + half > width + GAP
    return row % every === 0 && !(overhangs && row > 0) ? [label(text, Math.max(half, Math.min(x(row), width - half)), labelY, 'middle', room)] : []
  })
  return { height, shapes: [...grid, ...paths, ...dots, ...rows] }
}

function pie({ labels, points, width, top }: Plot): Drawing {
  const sum = (some: { value: number }[]) => some.reduce((total, { value }) => total + value, 0)
  let slices = points.map(({ row, value, written }) => ({ name: labels[row] ?? '', value, written }))
  if (slices.length > MOST_COLOURS) {
    const sorted = slices.toSorted((a, b) => b.value - a.value)
    const rest = sorted.splice(MOST_COLOURS - 1)
    // A sum made here might not be exact, so the rest get only their share.
    slices = [...sorted, { name: t.value.query.others(rest.length), value: sum(rest), written: '' }]
  }

  const whole = sum(slices)
  const radius = Math.min(PLOT_HEIGHT / 2, width / 6)
  const height = Math.max(2 * radius, slices.length * LINE_HEIGHT)
  const [cx, cy] = [radius + GAP, top + height / 2]
  const rim = (share: number) => `${cx + radius * Math.sin(share * 2 * Math.PI)} ${cy - radius * Math.cos(share * 2 * Math.PI)}`
  const keyX = cx + radius + 3 * GAP
  const figures = widest(slices.map(({ written }) => written)) + textWidth('100.0%') + 4 * GAP
  const room = Math.min(widest(slices.map(({ name }) => name)) + 3 * GAP, width - keyX - figures)
  const right = keyX + room + figures

  const shapes = slices.flatMap(({ name, value, written }, index): Shape[] => {
    const [from, share] = [sum(slices.slice(0, index)) / whole, value / whole]
    const percent = `${(share * 100).toFixed(1)}%`
    // One arc cannot make a full circle, so each slice has two.
    const arcs = [from + share / 2, from + share].map((to) => `A${radius} ${radius} 0 0 1 ${rim(to)}`).join('')
    const y = cy + (index - (slices.length - 1) / 2) * LINE_HEIGHT
    return [
      { tag: 'path', attributes: { d: `M${cx} ${cy}L${rim(from)}${arcs}Z`, fill: colour(index) }, tip: `${name}: ${percent}` },
      ...key(index, name, keyX, y, room),
      label(written, right - textWidth('100.0%') - 2 * GAP, y, 'end'),
      label(percent, right, y, 'end'),
    ]
  })
  return { height: top + height + GAP, shapes }
}
