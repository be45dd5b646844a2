import { draftKey, type Drafts } from '@/features/chat/drafts'

/** No path can hold this character. */
const SEPARATOR = '\0'

/** The files that will go with each chat's unsent message. They are kept as its text is. */
export function createAttachments(drafts: Drafts) {
  const keyOf = (sessionId: string | null) => `files.${draftKey(sessionId)}`
  const of = (sessionId: string | null) => drafts.get(keyOf(sessionId)).split(SEPARATOR).filter(Boolean)
  const set = (sessionId: string | null, paths: string[]) => drafts.set(keyOf(sessionId), [...new Set(paths)].join(SEPARATOR))

  const add = (sessionId: string | null, paths: string[]) => set(sessionId, [...of(sessionId), ...paths])
  const remove = (sessionId: string | null, path: string) => set(sessionId, of(sessionId).filter((other) => other !== path))

  /** Lets go of the files that were sent. Any attached since then follow the message to its chat. */
  function sent(from: string | null, to: string, paths: string[]) {
    const later = of(from).filter((path) => !paths.includes(path))
    set(from, [])
    add(to, later)
  }

  return { of, add, remove, sent }
}
