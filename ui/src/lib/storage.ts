// Local storage can be full or switched off. Neither may stop someone from typing.

const PREFIX = 'deskhand.'

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key)
  } catch {
    return null
  }
}

/** An empty value removes the key. */
export function remember(key: string, value: string | null) {
  try {
    if (value) localStorage.setItem(PREFIX + key, value)
    else localStorage.removeItem(PREFIX + key)
  } catch (error) {
    console.warn(`Could not store ${key}.`, error)
  }
}
