import { describe, expect, it } from 'vitest'
import { seeded } from '@/testing/random'
import { latexToText } from './latex'
import { renderBlocks, renderForClipboard } from './render'

function render(markdown: string) {
  return Object.assign(document.createElement('div'), { innerHTML: renderBlocks(markdown).join('') })
}
const shown = (markdown: string) => render(markdown).textContent.trim()

describe('Markdown', () => {
  it.each([
    '<b>bold</b> <script>alert(1)</script>',
    'It costs $5 and $6.',
    'From $5-$6, or 5$ and 6$',
    'Between $1,200.50 and US$3',
    '=SUM($A$1:$B$2) and $A:$A',
    '价格$5，折后6$。',
    '2*3*4 and (1+2)*3*(4+5)',
    'C:\\Users\\times\\notes.md',
    'Saved in \\\\files01\\reports\\q3.xlsx',
  ])('leaves %s as written', (text) => {
    expect(shown(text)).toBe(text)
    expect(render(text).querySelector('p > *')).toBeNull()
  })

  it.each([
    ['**注意：**不含退货', '注意：'],
    ['合计**3,527,758 元（含税）**，请核对', '3,527,758 元（含税）'],
    ['这是**“重点”**内容', '“重点”'],
    ['增长了**12%**左右', '12%'],
  ])('makes bold of %s', (text, bold) => {
    expect(render(text).querySelector('strong')?.textContent).toBe(bold)
  })

  it.each([
    ['So \\( 7319 \\times 482 \\) it is', 'So 7319 × 482 it is'],
    ['\\[ x = 3{,}527{,}758 \\]', 'x = 3,527,758'],
    ['$$\n10\n- 4\n=\n6\n$$', '10 - 4 = 6'],
    ['Answer: \\boxed{3527758}', 'Answer: 3527758'],
    ['结果是 $ 7319 \\times 482 $。', '结果是 7319 × 482。'],
    ['Let $x = 2$ cost $5', 'Let x = 2 cost $5'],
    ['See \\[1\\] and `\\(a\\)`', 'See [1] and \\(a\\)'],
  ])('reads the formula in %j', (text, expected) => {
    expect(shown(text)).toBe(expected)
  })

  it('aligns table cells with classes and breaks lines inside them', () => {
    const table = render('| a | b |\n|--:|:-:|\n| 1<br>2 | 3 |')
    expect([...table.querySelectorAll('td')].map((cell) => cell.className)).toEqual(['right', 'center'])
    expect(table.querySelector('td br')).not.toBeNull()
  })

  it('shows an image as its description', () => {
    expect(shown('![chart](http://example.test/a.png)')).toBe('[chart]')
  })

  it('offers only web and mail addresses as links', () => {
    const links = render('[a](http://wiki/a) [b](file:///c:/b) [c](mailto:c@d.test) [d](notes.txt) 见 http://wiki.test/e。然后')
    expect([...links.querySelectorAll<HTMLElement>('[data-link]')].map((link) => link.dataset.link)).toEqual([
      'http://wiki/a',
      'mailto:c@d.test',
      'http://wiki.test/e',
    ])
  })

  it('keeps earlier blocks unchanged as an answer grows', () => {
    const start = '# Title\n\n- a\n- b\n\n```\ncode\n```\n\nSo'
    expect(renderBlocks(start)).toHaveLength(4)
    expect(renderBlocks(`${start} far`).slice(0, 3)).toEqual(renderBlocks(start).slice(0, 3))
  })

  it('leaves the Copy button out of what is copied', () => {
    expect(renderForClipboard('```js\na < b\n```')).toBe('<pre><code>a &lt; b</code></pre>')
  })

  it('never yields anything that loads, navigates or is styled inline', () => {
    const random = seeded(1)
    const parts = [
      '<img src=x onerror=a>', '<br>', '![', '[', '](', 'http://a.test/"', 'javascript:a', ')', '"', '**', '*', '`', '```', '\n', '\n\n',
      '|a|\n|-:|\n', '|', '$', '$$', '\\(', '\\)', '\\[', '\\]', '\\boxed{', '}', '\\\\a\\', '中，', ' ', '- ', '> ', '1. ', '&lt;',
    ]
    const allowed = /^(class|role|tabindex|type|start|data-(link|copy|test))$/
    for (let round = 0; round < 500; round++) {
      const markdown = random.text(parts, 25)
      const elements = [...render(markdown).querySelectorAll('*')]
      const attributes = elements.flatMap((element) => element.getAttributeNames())
      expect(attributes.filter((name) => !allowed.test(name)), markdown).toEqual([])
      expect(elements.filter(({ tagName }) => tagName === 'IMG'), markdown).toEqual([])
    }
  })
})

describe('LaTeX', () => {
  it.each([
    ['\\frac{a + b}{2}', '(a + b)/2'],
    ['2\\frac{1}{2}', '2 1/2'],
    ['6 \\div \\frac{2}{3}', '6 ÷ (2/3)'],
    ['\\frac{1}{2}^2', '(1/2)²'],
    ['10^{-3} + x_1 + e^{i\\pi}', '10⁻³ + x₁ + e^iπ'],
    ['\\sqrt{2} + \\sqrt[3]{x + 1}', '√2 + ³√(x + 1)'],
    ['\\left( 5\\% \\right) \\approx \\$3 \\text{ 元}', '( 5% ) ≈ $3 元'],
    ['\\begin{aligned} a &= 1 \\\\ b &= 2 \\end{aligned}', 'a = 1\nb = 2'],
    ['\\binom{5}{2} \\constructor', '\\binom{5}{2} \\constructor'],
  ])('reads %s', (latex, expected) => {
    expect(latexToText(latex)).toBe(expected)
  })

  it('keeps every digit, in order, however broken the formula', () => {
    const random = seeded(2)
    const parts = ['1', '23', '4.5', '{', '}', '[', ']', '^', '_', ' ', '&', '\\\\', '\\frac', '\\sqrt', '\\text', '\\boxed', '\\times', '\\odd']
    const digits = (text: string) => text.normalize('NFKC').replace(/\D/g, '')
    for (let round = 0; round < 2000; round++) {
      const latex = random.text(parts, 20)
      expect(digits(latexToText(latex)), latex).toBe(digits(latex))
    }
  })

  it('survives a model that repeats itself', () => {
    expect(latexToText(`${'\\boxed{'.repeat(20_000)}7`)).toContain('7')
  })
})
