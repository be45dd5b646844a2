// Finds formulas in Markdown. Dollar signs are money or spreadsheet references far more often
// than they are mathematics, so they count only when little else fits.

import type { MarkdownIt, StateBlock, StateInline } from 'markdown-it'
import { latexToText } from './latex'

/** Bounds the search for a closing mark, which keeps rendering linear in the length of the text. */
const LONGEST_FORMULA = 2000

const INLINE = /^\\\((.+?)\\\)/s
const DISPLAY = /^(?:\\\[(.+?)\\\]|\$\$(.+?)\$\$)/s
const BOXED = /^\\boxed\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/
const DOLLARS = /^\$((?:\\.|[^$\\\n`])+)\$(?![0-9A-Za-z])/
const COMMAND = /\\(times|div|cdot|[dt]?frac|sqrt|text|boxed|approx|sum|pi|le|ge|pm|math)/
const PLAIN_SUM = /^[\w(\\][\w\s.,+\-*/=<>()^{}\\%]*(?<=[\w)}%])$/

export function math(md: MarkdownIt) {
  md.inline.ruler.before('escape', 'math', inlineMath)
  md.block.ruler.before('lheading', 'math_block', blockMath, { alt: ['paragraph'] })
  md.renderer.rules.math = (tokens, index) => {
    const { content = '', info = '', block = false } = tokens[index] ?? {}
    const tag = block ? 'p' : 'span'
    const classes = ['math', info, content.trim().startsWith('\\boxed') && 'boxed'].filter(Boolean).join(' ')
    return `<${tag} class="${classes}">${md.utils.escapeHtml(latexToText(content))}</${tag}>`
  }
}

function inlineMath(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== '\\' && state.src[state.pos] !== '$') return false
  const rest = state.src.slice(state.pos, Math.min(state.posMax, state.pos + LONGEST_FORMULA))
  const formula = formulaAt(rest, state.src.charAt(state.pos - 1))
  if (!formula) return false
  if (!silent) Object.assign(state.push('math', '', 0), { content: formula.latex, info: formula.display ? 'display' : '' })
  state.pos += formula.length
  return true
}

function formulaAt(text: string, before: string) {
  const found = (whole: string, latex = whole, display = false) => ({ length: whole.length, latex, display })
  const plain = INLINE.exec(text) ?? BOXED.exec(text)
  if (plain) return found(plain[0], plain[1])

  const display = DISPLAY.exec(text)
  // `\[1\]` is Markdown for a pair of brackets.
  if (display && (display[2] || /[\\=^+]|^\s/.test(display[1] ?? ''))) return found(display[0], display[1] ?? display[2], true)

  const [whole, latex] = DOLLARS.exec(text) ?? []
  if (!whole || !latex || /[0-9A-Za-z]/.test(before)) return null
  const hugged = latex === latex.trim()
  const isSum = hugged && PLAIN_SUM.test(latex) && !/\s[a-z]{2,}\s/i.test(latex)
  const isLatex = COMMAND.test(latex) && (hugged || /^\s.*\s$/.test(latex))
  return isSum || isLatex ? found(whole, latex) : null
}

/** A formula on lines of its own, where a leading `-` or `=` must not start a list or a heading. */
function blockMath(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const line = (index: number) => state.src.slice(state.bMarks[index], state.eMarks[index]).trim()
  const opener = line(start)
  if (opener !== '\\[' && opener !== '$$') return false
  const closer = opener === '$$' ? '$$' : '\\]'

  let latex = ''
  for (let index = start + 1; index < end && latex.length < LONGEST_FORMULA; index++) {
    if (line(index) !== closer) {
      latex += `${line(index)} `
      continue
    }
    if (silent) return true
    Object.assign(state.push('math', '', 0), { content: latex, info: 'display' })
    state.line = index + 1
    return true
  }
  return false
}
