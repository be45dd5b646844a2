import { expect, it } from 'vitest'
import { seeded } from '@/testing/random'
import { cutFrom, diff, type Piece } from './diff'

const PARTS = ['{', '}', '"', 'path', 'a', '1', ' ', '\n', ',', '合', '同', '😀', '😁']
const without = (pieces: Piece[], left: Piece['kind']) => pieces.filter(({ kind }) => kind !== left).map(({ text }) => text).join('')

it('marks only the words that changed', () => {
  expect(diff('{"file": "合同", "n": 1,}', '{"path": "合约", "n": 1}').filter(({ kind }) => kind !== 'same')).toEqual([
    { kind: 'removed', text: 'file' },
    { kind: 'added', text: 'path' },
    { kind: 'removed', text: '同' },
    { kind: 'added', text: '约' },
    { kind: 'removed', text: ',' },
  ])
})

it('spells both texts, in whole characters and merged pieces', () => {
  const random = seeded(6)
  for (let round = 0; round < 500; round++) {
    const [before, after] = [random.text(PARTS, 20), random.text(PARTS, 20)]
    const pieces = diff(before, after)
    expect([without(pieces, 'added'), without(pieces, 'removed')]).toEqual([before, after])
    expect(pieces.filter(({ kind, text }, index) => !text || /\p{Surrogate}/u.test(text) || kind === pieces[index + 1]?.kind)).toEqual([])
    expect(diff(before, before).filter(({ kind }) => kind !== 'same')).toEqual([])
  }
})

it('takes a very long change as one replacement', () => {
  expect(diff(`[${'甲,'.repeat(5000)}甲]`, `[${'乙,'.repeat(5000)}乙]`).map(({ kind }) => kind)).toEqual(['same', 'removed', 'added', 'same'])
})

it('finds exactly what was cut from a result', () => {
  const random = seeded(7)
  for (let round = 0; round < 500; round++) {
    const [kept, cut] = [random.text(PARTS, 10), `😀${random.text(PARTS, 10)}`]
    expect(cutFrom(kept + cut, kept + random.pick(['\n[Cut here]', '😁', '']))).toBe(cut)
  }
})
