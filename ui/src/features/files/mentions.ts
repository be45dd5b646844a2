// Completes a file's name after `@`.

import { Document } from '@element-plus/icons-vue'
import { useDesk } from '@/desk'
import type { Completer, Typed } from '@/features/chat/completion'
import { t } from '@/i18n'
import { fileName, folderOf } from '@/lib/paths'

/** More than this after an `@` is a sentence, and no longer part of a name. */
const LONGEST_SEARCH = 60

/** The mention that ends at the caret. Chinese needs no space before one; an email address is not one. */
export function mentionAt(text: string, caret: number): Typed | null {
  const search = /[@＠]([^\s@＠]*)$/.exec(text.slice(Math.max(0, caret - LONGEST_SEARCH - 1), caret))?.[1]
  if (search === undefined) return null
  const start = caret - search.length - 1
  return /\w/.test(text.charAt(start - 1)) ? null : { start, search }
}

export function useMentions(onChosen: (path: string) => void): Completer {
  const { backend } = useDesk()

  async function find(text: string) {
    const paths = await backend.call('find_files', { text })
    return paths.map((path) => ({ key: path, icon: Document, label: fileName(path), note: folderOf(path), text: fileName(path), onChosen: () => onChosen(path) }))
  }

  return { name: 'mention', label: () => t.value.files.matches, at: mentionAt, find }
}
