// Markdown from a model, as HTML that is safe to insert: it holds none of the model's own markup,
// nothing that loads or navigates, and no `style` attribute for the security policy to refuse.

import markdownIt, { type MarkdownIt, type Token } from 'markdown-it'
import { t } from '@/i18n'
import { math } from './math'

const OPENABLE = /^(https?:\/\/|mailto:)/i
const CHINESE = /[\p{Script=Han}\u3000-\u303f\uff00-\uffef“”‘’…]/u

const md = markdownIt({ html: false, breaks: true, linkify: true })
md.use(math).use(emphasis).use(lineBreaks).use(sharePaths).use(links).use(tables).use(code)

/** One string for each top-level block, so that a growing answer changes only its last element. */
export function renderBlocks(markdown: string): string[] {
  const blocks: string[] = []
  let block: Token[] = []
  for (const token of md.parse(markdown, {})) {
    block.push(token)
    if (token.level > 0 || token.nesting > 0) continue
    blocks.push(md.renderer.render(block, md.options, {}))
    block = []
  }
  return blocks
}

/** The same without controls, for pasting into other programs. */
export const renderForClipboard = (markdown: string) => md.render(markdown, { clipboard: true })

/**
 * CommonMark wants a space beside `**` that touches punctuation, and Chinese has no spaces.
 * It would also take the stars of `2*3*4` for italics and show another number.
 */
function emphasis(md: MarkdownIt) {
  md.inline.State = class extends md.inline.State {
    override scanDelims(start: number, canSplitWord: boolean) {
      const run = super.scanDelims(start, canSplitWord)
      if (this.src[start] !== '*') return run
      const before = this.src[start - 1] ?? ' '
      const after = this.src[start + run.length] ?? ' '
      const multiplies = /[\d)）%]/.test(before) && /[\d(（]/.test(after)
      if (run.length === 1 && multiplies) return { ...run, can_open: false, can_close: false }
      if (run.length === 1 || !CHINESE.test(before + after)) return run
      return { ...run, can_open: /\S/.test(after), can_close: /\S/.test(before) }
    }
  }
}

/** Models write `<br>` in table cells, where Markdown has no other line break. */
function lineBreaks(md: MarkdownIt) {
  md.inline.ruler.push('br', (state, silent) => {
    const tag = /^<br ?\/?>/i.exec(state.src.slice(state.pos, Math.min(state.posMax, state.pos + 6)))
    if (!tag) return false
    if (!silent) state.push('hardbreak', 'br', 0)
    state.pos += tag[0].length
    return true
  })
}

/** Markdown would take the start of `\\server\share` for one escaped backslash. */
function sharePaths(md: MarkdownIt) {
  md.inline.ruler.before('escape', 'share', (state, silent) => {
    if (!state.src.startsWith('\\\\', state.pos) || /[\w:\\]/.test(state.src.charAt(state.pos - 1))) return false
    if (!/^[\w.-]+\\[^\\]/.test(state.src.slice(state.pos + 2, Math.min(state.posMax, state.pos + 256)))) return false
    if (!silent) state.pending += '\\\\'
    state.pos += 2
    return true
  })
}

/** A link has no `href`, so no kind of click can lead the window away. An image is only its description. */
function links(md: MarkdownIt) {
  const { escapeHtml } = md.utils
  // Otherwise a file name such as `notes.md` is taken for a web address.
  md.linkify.set({ fuzzyLink: false })
  md.renderer.rules.link_open = (tokens, index) => {
    const url = String(tokens[index]?.attrGet('href'))
    return OPENABLE.test(url) ? `<a role="link" tabindex="0" data-link="${escapeHtml(url)}">` : '<a>'
  }
  md.renderer.rules.image = (tokens, index) =>
    `<span class="image">[${escapeHtml(tokens[index]?.content || t.value.chat.image)}]</span>`
}

function tables(md: MarkdownIt) {
  const { rules } = md.renderer
  rules.table_open = () => '<div class="table" tabindex="0"><table>'
  rules.table_close = () => '</table></div>'
  rules.th_open = rules.td_open = (tokens, index) => {
    const side = /center|right/.exec(String(tokens[index]?.attrGet('style')))
    return `<${tokens[index]?.tag}${side ? ` class="${side[0]}"` : ''}>`
  }
}

function code(md: MarkdownIt) {
  const { escapeHtml } = md.utils
  const { rules } = md.renderer
  rules.fence = rules.code_block = (tokens, index, _, env) => {
    const { content = '', info = '' } = tokens[index] ?? {}
    const text = `<code>${escapeHtml(content.replace(/\n$/, ''))}</code>`
    if (env?.clipboard) return `<pre>${text}</pre>`
    const name = `<span>${escapeHtml(info.trim().split(/\s/)[0] ?? '')}</span>`
    const button = `<button type="button" data-copy data-test="copy-code">${t.value.common.copy}</button>`
    return `<div class="code"><div class="bar">${name}${button}</div><pre tabindex="0">${text}</pre></div>`
  }
}
