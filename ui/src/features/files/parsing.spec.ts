import { expect, it } from 'vitest'
import { complete } from '@/features/chat/completion'
import { seeded } from '@/testing/random'
import { mentionAt } from './mentions'
import { splitAtQuote } from './quote'

const PARTS = ['a', 'B', 'İ', '销', '😀', ' ', '\n', '@', '＠', '(', '*', '\\']

it.each([
  ['@', ''],
  ['see @q3.x', 'q3.x'],
  ['请看＠销售', '销售'],
  ['li@example.com', undefined],
  ['@done and more', undefined],
  [`@${'长'.repeat(61)}`, undefined],
])('finds what is searched for at the end of %j', (text, search) => {
  expect(mentionAt(text, text.length)?.search).toBe(search)
})

it('completes a mention without touching the text around it', () => {
  const random = seeded(1)
  let completed = 0
  for (let round = 0; round < 1000; round++) {
    const [before, after] = [random.text(PARTS, 12), random.text(PARTS, 6)]
    const mention = mentionAt(before + after, before.length)
    if (!mention) continue
    completed++
    const { text, caret } = complete(before + after, mention, 'a @b.pdf')
    expect(before.slice(mention.start).replace('＠', '@')).toBe(`@${mention.search}`)
    expect(text.slice(0, caret)).toBe(`${before.slice(0, mention.start)}a @b.pdf `)
    expect([after, after.slice(1)]).toContain(text.slice(caret))
    expect(mentionAt(text, caret)).toBeNull()
  }
  expect(completed).toBeGreaterThan(100)
})

it('finds any quote from the text however it is spaced, and loses no text', () => {
  const random = seeded(2)
  const bare = (text: string) => text.replace(/\s/g, '')
  for (let round = 0; round < 1000; round++) {
    const quote = random.text(PARTS, 6)
    const text = random.text(PARTS, 10) + quote + random.text(PARTS, 10)
    const pieces = splitAtQuote(text, `…${quote.replace(/\s/g, () => random.pick(['', '  ']))}…`)
    expect(pieces.join('')).toBe(text)
    expect(bare(pieces[1])).toBe(bare(quote))
  }
})

it('marks nothing when the quote is not there', () => {
  expect(splitAtQuote('Net profit', 'net loss')).toEqual(['Net profit', '', ''])
})
