/** Copies text. With `html`, Word and Excel paste it with its tables and emphasis. */
export async function copyToClipboard(text: string, html?: string) {
  try {
    if (html === undefined) return await navigator.clipboard.writeText(text)
    const part = (type: string, content: string) => [type, new Blob([content], { type })] as const
    const parts = Object.fromEntries([part('text/plain', text), part('text/html', html)])
    await navigator.clipboard.write([new ClipboardItem(parts)])
  } catch (refusal) {
    if (!copyBySelection(text)) throw refusal
  }
}

/** A web view may refuse the clipboard API and still allow the copy command. */
function copyBySelection(text: string): boolean {
  const focused = document.activeElement
  const field = Object.assign(document.createElement('textarea'), { value: text, className: 'offscreen' })
  document.body.append(field)
  field.select()
  const copied = document.execCommand('copy')
  field.remove()
  if (focused instanceof HTMLElement) focused.focus()
  return copied
}
