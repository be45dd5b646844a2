/**
 * Splits text into what comes before the quote, the quote as the text has it, and the rest.
 * Spacing, case and ellipses at the quote's ends are ignored, because a search's snippet alters them.
 */
export function splitAtQuote(text: string, quote: string): [before: string, quoted: string, after: string] {
  const sought = squeeze(quote.replace(/^\s*(…|\.{3})|(…|\.{3})\s*$/g, '')).letters
  if (!sought) return [text, '', '']
  const { letters, places } = squeeze(text)
  const at = letters.indexOf(sought)
  const [first, last] = [places[at], places[at + sought.length - 1]]
  if (first === undefined || last === undefined) return [text, '', '']
  return [text.slice(0, first), text.slice(first, last + 1), text.slice(last + 1)]
}

/** The text in lower case without its spaces, and where in the original each code unit came from. */
function squeeze(text: string) {
  let letters = ''
  const places: number[] = []
  for (const { 0: unit, index } of text.matchAll(/\S/g)) {
    letters += unit.toLowerCase().charAt(0)
    places.push(index)
  }
  return { letters, places }
}
