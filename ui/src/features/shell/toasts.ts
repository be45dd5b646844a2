import { shallowRef } from 'vue'
import { toFault } from '@/backend'
import type { Fault } from '@/backend/protocol'
import { t } from '@/i18n'
import { copyToClipboard } from '@/lib/clipboard'

const MOST_AT_ONCE = 4

export interface Toast {
  id: number
  content: string | Fault
  undo?: () => Promise<unknown>
}

export function createToasts() {
  const list = shallowRef<Toast[]>([])
  let nextId = 0

  function show(content: Toast['content'], undo?: Toast['undo']) {
    const said = JSON.stringify(content)
    const others = list.value.filter((toast) => toast.undo || JSON.stringify(toast.content) !== said)
    list.value = [...others, { id: nextId++, content, undo }].slice(-MOST_AT_ONCE)
  }

  function dismiss(id: number) {
    list.value = list.value.filter((toast) => toast.id !== id)
  }

  /** Runs an action that has no place of its own to show a failure, and says whether it worked. */
  async function attempt(action: () => Promise<unknown>): Promise<boolean> {
    try {
      await action()
      return true
    } catch (thrown) {
      show(toFault(thrown))
      return false
    }
  }

  async function copy(text: string, html?: string) {
    if (await attempt(() => copyToClipboard(text, html))) show(t.value.common.copied)
  }

  return { list, show, dismiss, attempt, copy }
}
