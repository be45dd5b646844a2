// What charts are made of. Colours are attributes and not styles, so a chart looks the same saved on its own.

import { shorten, textWidth } from './scale'

/** Each stands out on the light page and on the dark one. */
const COLOURS = ['#1a9c8b', '#e8923a', '#5b8def', '#d9647f', '#9a77d8', '#8fae3c', '#45b3d6', '#8d9896']
const SWATCH = 10

export const MOST_COLOURS = COLOURS.length
export const LINE_HEIGHT = 22
export const GAP = 8

export interface Shape {
  tag: 'rect' | 'line' | 'path' | 'circle' | 'text'
  attributes: Record<string, string | number>
  text?: string
  /** Shown under the pointer. */
  tip?: string
}

export interface Drawing {
  height: number
  shapes: Shape[]
}

export const colour = (index: number) => COLOURS[index % COLOURS.length] ?? 'currentColor'

/** Text centred on `y`. Where it is cut to fit `room`, the whole is its tip. */
export function label(whole: string, x: number, y: number, anchor: 'start' | 'middle' | 'end', room = Infinity): Shape {
  const text = shorten(whole, room)
  const attributes = { x, y: y + 4, 'text-anchor': anchor, fill: 'currentColor' }
  return { tag: 'text', attributes, text, tip: text === whole ? undefined : whole }
}

/** A grid line. The one at zero is stronger. */
export function rule(tick: number, x1: number, y1: number, x2: number, y2: number): Shape {
  return { tag: 'line', attributes: { x1, y1, x2, y2, stroke: 'currentColor', 'stroke-opacity': tick === 0 ? 0.5 : 0.12 } }
}

/** A colour and what it stands for. */
export function key(index: number, name: string, x: number, y: number, room: number): Shape[] {
  return [
    { tag: 'rect', attributes: { x, y: y - SWATCH / 2, width: SWATCH, height: SWATCH, rx: 2, fill: colour(index) } },
    label(name, x + SWATCH + 6, y, 'start', room - SWATCH - 6),
  ]
}

/** The series' names and then the notes, in as many lines as they need. */
export function heading(names: string[], notes: string[], width: number): Drawing {
  const shapes: Shape[] = []
  let [x, y] = [0, LINE_HEIGHT / 2]
  for (const [index, text] of [...names, ...notes].entries()) {
    const keyed = index < names.length
    const room = Math.min(width, textWidth(text) + (keyed ? SWATCH + 2 * GAP : GAP))
    if (x + room > width) [x, y] = [0, y + LINE_HEIGHT]
    shapes.push(...(keyed ? key(index, text, x, y, room) : [label(text, x, y, 'start', room)]))
    x += room + GAP
  }
  return { shapes, height: y + LINE_HEIGHT / 2 + GAP }
}
