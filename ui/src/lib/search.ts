/** Long enough to skip the searches for a half-typed word. */
export const TYPING_PAUSE_MS = 150

/** Whether any of the texts holds what was typed, whatever the case. */
export function matches(search: string, ...texts: string[]): boolean {
  const sought = search.trim().toLowerCase()
  return texts.some((text) => text.toLowerCase().includes(sought))
}
