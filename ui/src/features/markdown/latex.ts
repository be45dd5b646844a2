// Turns the LaTeX that small models write for arithmetic into plain, readable text.
// What it does not know it leaves as written, so no figure is ever dropped.

const SYMBOLS = new Map(
  Object.entries({
    times: '×', div: '÷', cdot: '·', ast: '*', pm: '±', mp: '∓', approx: '≈', sim: '~', equiv: '≡',
    ne: '≠', neq: '≠', le: '≤', leq: '≤', ge: '≥', geq: '≥', lt: '<', gt: '>',
    to: '→', rightarrow: '→', leftarrow: '←', Rightarrow: '⇒', implies: '⇒', therefore: '∴', because: '∵',
    sum: '∑', prod: '∏', int: '∫', infty: '∞', in: '∈', circ: '°', degree: '°', yen: '¥',
    dots: '…', ldots: '…', cdots: '…', lfloor: '⌊', rfloor: '⌋', lceil: '⌈', rceil: '⌉',
    alpha: 'α', beta: 'β', gamma: 'γ', delta: 'δ', epsilon: 'ε', theta: 'θ', lambda: 'λ', mu: 'μ',
    pi: 'π', rho: 'ρ', sigma: 'σ', omega: 'ω', Delta: 'Δ', Sigma: 'Σ', Omega: 'Ω',
    sin: 'sin', cos: 'cos', tan: 'tan', log: 'log', ln: 'ln', exp: 'exp', min: 'min', max: 'max',
    mod: ' mod ', bmod: ' mod ', quad: ' ', qquad: ' ', ',': ' ', ';': ' ', ':': ' ', ' ': ' ', '\\': '\n',
    '!': '', left: '', right: '', big: '', Big: '', displaystyle: '', hline: '',
    '%': '%', $: '$', '&': '&', '#': '#', _: '_', '{': '{', '}': '}',
  }),
)
const WRAPPERS = /^(text(bf|it|rm)?|math(bf|it|rm|bb)|boxed|underline|operatorname|mbox)$/
const SCRIPTS = {
  '^': { plain: '0123456789+-()n°', small: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ°' },
  _: { plain: '0123456789+-()n', small: '₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₙ' },
}
/** Far beyond any real formula; it keeps a model that repeats itself from exhausting the stack. */
const DEEPEST = 40

export function latexToText(latex: string): string {
  const tokens = latex.match(/\\[a-zA-Z]+|\\.|./gsu) ?? []
  let at = 0

  function sequence(depth: number, closer?: string): string {
    let text = ''
    while (at < tokens.length && tokens[at] !== closer) {
      const part = atom(depth)
      // Without the space, two and a half would read as twenty-one halves.
      const startsFraction = part.length > 1 && /^\d.*\//.test(part)
      text += startsFraction && /\d/.test(text.slice(-1)) ? ` ${part}` : part
    }
    at++
    return text
  }

  function argument(depth: number): string {
    while (tokens[at] === ' ') at++
    return atom(depth + 1).trim()
  }

  function atom(depth: number): string {
    const token = tokens[at++] ?? ''
    if (depth > DEEPEST) return token
    if (token === '{') return sequence(depth + 1, '}')
    if (token === '^' || token === '_') return script(token, argument(depth))
    if (/^[\s~&]$/.test(token)) return ' '
    return token.length > 1 && token.startsWith('\\') ? command(token.slice(1), depth) : token
  }

  function command(name: string, depth: number): string {
    if (WRAPPERS.test(name)) return atom(depth + 1)
    if (/^[dt]?frac$/.test(name)) {
      const before = tokens[at - 2] === ' ' ? tokens[at - 3] : tokens[at - 2]
      const afterDivision = before === '/' || before === '\\div'
      const fraction = `${bracket(argument(depth))}/${bracket(argument(depth))}`
      return afterDivision || tokens[at] === '^' ? `(${fraction})` : fraction
    }
    if (name === 'sqrt') {
      if (tokens[at] !== '[') return `√${bracket(argument(depth))}`
      at++
      return `${script('^', sequence(depth + 1, ']'))}√${bracket(argument(depth))}`
    }
    if (name === 'begin' || name === 'end') {
      if (argument(depth) === 'array' && name === 'begin') argument(depth)
      return ''
    }
    return SYMBOLS.get(name) ?? `\\${name}${unknownArguments(depth)}`
  }

  function unknownArguments(depth: number): string {
    let text = ''
    while (tokens[at] === '{') text += `{${argument(depth)}}`
    return text
  }

  const lines = sequence(0).split('\n')
  return lines.map((line) => line.replace(/ +/g, ' ').trim()).filter(Boolean).join('\n')
}

function script(mark: '^' | '_', text: string): string {
  const { plain, small } = SCRIPTS[mark]
  const letters = [...text].map((letter) => small[plain.indexOf(letter)])
  return text && letters.every(Boolean) ? letters.join('') : mark + bracket(text)
}

const bracket = (text: string) => (/^([\p{N}.,]*|\p{L}+)$/u.test(text) ? text : `(${text})`)
