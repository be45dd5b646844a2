// What changed between two texts, word by word.

export interface Piece {
  kind: 'same' | 'removed' | 'added'
  text: string
}

/** Comparing every word with every other takes a table. Past this size, the part that differs counts as replaced whole. */
const LARGEST_TABLE = 1_000_000

/** Chinese has no spaces, so each of its characters is a word, as is each sign. */
const wordsOf = (text: string) => text.match(/[A-Za-z0-9_]+|[^]/gu) ?? []

/** Without the added pieces they spell `before`, and without the removed ones `after`. Neighbours differ in kind. */
export function diff(before: string, after: string): Piece[] {
  const [old, fresh] = [wordsOf(before), wordsOf(after)]
  const shorter = Math.min(old.length, fresh.length)
  let [head, tail] = [0, 0]
  while (head < shorter && old[head] === fresh[head]) head++
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++

  return joined([
    { kind: 'same', text: old.slice(0, head).join('') },
    ...align(old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)),
    { kind: 'same', text: old.slice(old.length - tail).join('') },
  ])
}

/** What `shortened` lacks of `whole`. The engine keeps a result's start, and puts a note in place of the rest. */
export function cutFrom(whole: string, shortened: string): string {
  let kept = 0
  for (const letter of shortened) {
    if (!whole.startsWith(letter, kept)) break
    kept += letter.length
  }
  return whole.slice(kept)
}

/** Keeps the longest common subsequence. */
function align(old: string[], fresh: string[]): Piece[] {
  const width = fresh.length + 1
  if ((old.length + 1) * width > LARGEST_TABLE) {
    return [{ kind: 'removed', text: old.join('') }, { kind: 'added', text: fresh.join('') }]
  }

  const table = new Uint16Array((old.length + 1) * width)
  const shared = (from: number, to: number) => table[from * width + to] ?? 0
  for (let from = old.length - 1; from >= 0; from--) {
    for (let to = fresh.length - 1; to >= 0; to--) {
      table[from * width + to] = old[from] === fresh[to] ? shared(from + 1, to + 1) + 1 : Math.max(shared(from + 1, to), shared(from, to + 1))
    }
  }

  const pieces: Piece[] = []
  let [from, to] = [0, 0]
  while (from < old.length && to < fresh.length) {
    const kind = old[from] === fresh[to] ? 'same' : shared(from + 1, to) >= shared(from, to + 1) ? 'removed' : 'added'
    pieces.push({ kind, text: (kind === 'added' ? fresh[to] : old[from]) ?? '' })
    if (kind !== 'added') from++
    if (kind !== 'removed') to++
  }
  return [...pieces, { kind: 'removed', text: old.slice(from).join('') }, { kind: 'added', text: fresh.slice(to).join('') }]
}

function joined(pieces: Piece[]): Piece[] {
  const runs: Piece[] = []
  for (const { kind, text } of pieces) {
    const last = runs.at(-1)
    if (last?.kind === kind) last.text += text
    else if (text) runs.push({ kind, text })
  }
  return runs
}
