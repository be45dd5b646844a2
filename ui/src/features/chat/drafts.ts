import { shallowReactive } from 'vue'
import { recall, remember } from '@/lib/storage'

/** The key of a chat's unsent message. A chat that has not begun has no id. */
export const draftKey = (sessionId: string | null) => `draft.${sessionId ?? 'new'}`

export type Drafts = ReturnType<typeof createDrafts>

/** Unsent text, stored at every keystroke so that it survives a crash. */
export function createDrafts() {
  const typed = shallowReactive(new Map<string, string>())

  const get = (key: string) => typed.get(key) ?? recall(key) ?? ''

  function set(key: string, text: string) {
    typed.set(key, text)
    remember(key, text)
  }

  return { get, set }
}
