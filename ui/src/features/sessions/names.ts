const LONGEST_FILE_NAME = 60

/** A title as a file name that Windows accepts. */
export function exportName(title: string, extension = 'md'): string {
  const cleaned = title.replace(/[<>:"/\\|?*\p{Cc}\s]+/gu, ' ')
  const stem = [...cleaned].slice(0, LONGEST_FILE_NAME).join('').replace(/^[. ]+|[. ]+$/g, '')
  if (!stem) return `Deskhand.${extension}`
  return /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i.test(stem) ? `_${stem}.${extension}` : `${stem}.${extension}`
}

/** Splits text so that the parts at odd positions are the searched words. */
export function splitMatches(text: string, search: string): string[] {
  const words = search.split(/\s+/).filter(Boolean)
  if (words.length === 0) return [text]
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return text.split(new RegExp(`(${escaped.join('|')})`, 'i'))
}
