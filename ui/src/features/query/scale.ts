// The measuring that charts need: round axes, and the room that text takes.

export const FONT_SIZE = 12
const INTERVALS = 5
/** A smaller step would round to zero, and never reach the last tick. */
const SMALLEST_STEP = 1e-300

export interface Scale {
  /** Round, evenly spaced and rising. They enclose zero and every value. */
  ticks: number[]
  /** Where a value lies, from 0 at the first tick to 1 at the last. */
  share: (value: number) => number
}

export function scaleFor(values: number[]): Scale {
  const least = Math.min(0, ...values)
  const most = Math.max(0, ...values) || (least === 0 ? 1 : 0)
  const rough = Math.max((most - least) / INTERVALS, SMALLEST_STEP)
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  // Three steps of 0.1 must read 0.3.
  const tick = (index: number) => Number((index * step).toPrecision(12))

  let [first, last] = [0, 0]
  while (tick(first) > least) first--
  while (tick(last) < most) last++
  const [low, high] = [tick(first), tick(last)]
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => tick(first + index)),
    share: (value) => (value - low) / (high - low),
  }
}

/** An estimate on the wide side, since a saved picture may be drawn in another font. */
export function textWidth(text: string): number {
  let ems = 0
  for (const letter of text) {
    if (/[ .,:;'|ijl()]/.test(letter)) ems += 0.35
    else if (/[\u2026-\u{10ffff}MWmw%@]/u.test(letter)) ems += 1
    else ems += /[A-Z]/.test(letter) ? 0.72 : 0.6
  }
  return ems * FONT_SIZE
}

export const widest = (texts: string[]) => Math.max(0, ...texts.map(textWidth))

/** The text, cut in the middle to fit `room`. Names of branches and products often differ only at the end. */
export function shorten(text: string, room: number): string {
  if (textWidth(text) <= room) return text
  const letters = [...text]
  const cut = (kept: number) => `${letters.slice(0, Math.ceil(kept / 2)).join('')}…${letters.slice(letters.length - Math.floor(kept / 2)).join('')}`
  let kept = 0
  while (textWidth(cut(kept + 1)) <= room) kept++
  return cut(kept)
}
