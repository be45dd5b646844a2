import { expect, it } from 'vitest'
import { seeded } from '@/testing/random'
import { exportName, splitMatches } from './names'

const PARTS = ['a', 'B', '销售', '😀', ' ', '.', '*', '(', '[', '\\', '/', ':', '?', '|', '$', '\n']

it.each([
  ['What is 7319 * 482?', 'What is 7319 482.md'],
  ['???', 'Deskhand.md'],
  ['CON', '_CON.md'],
])('exports %s as %s', (title, name) => {
  expect(exportName(title)).toBe(name)
})

it('makes a short, whole, legal file name of any title', () => {
  const random = seeded(3)
  for (let round = 0; round < 500; round++) {
    expect(exportName(random.text(PARTS, 120))).toMatch(/^(?![. ])[^<>:"/\\|?*\n\p{Surrogate}]{1,61}\.md$/u)
  }
})

it('splits out the searched words and loses nothing', () => {
  expect(splitMatches('Q3 Sales 销售额', 'sales 销售')).toEqual(['Q3 ', 'Sales', ' ', '销售', '额'])
  const random = seeded(4)
  for (let round = 0; round < 500; round++) {
    const [text, search] = [random.text(PARTS, 30), random.text(PARTS, 3)]
    const parts = splitMatches(text, search)
    expect(parts.join('')).toBe(text)
    for (const match of parts.filter((_, index) => index % 2)) expect(search.split(/\s+/)).toContain(match)
  }
})
