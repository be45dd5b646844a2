// Completes a file's name after `@` in a text field.

import { computed, nextTick, ref, shallowRef, watch } from 'vue'
import { useDesk } from '@/desk'
import { isComposing } from '@/lib/events'
import { fileName } from '@/lib/paths'

/** More than this after an `@` is a sentence, and no longer part of a name. */
const LONGEST_SEARCH = 60

export const MENTION_LIST_ID = 'mentions'
export const mentionId = (index: number) => `mention-${index}`

export interface Mention {
  /** Where the `@` is. */
  start: number
  search: string
}

/** The mention that ends at the caret. Chinese needs no space before one; an email address is not one. */
export function mentionAt(text: string, caret: number): Mention | null {
  const search = /[@＠]([^\s@＠]*)$/.exec(text.slice(Math.max(0, caret - LONGEST_SEARCH - 1), caret))?.[1]
  if (search === undefined) return null
  const start = caret - search.length - 1
  return /\w/.test(text.charAt(start - 1)) ? null : { start, search }
}

/** Puts `name` and a space in the mention's place. */
export function complete(text: string, { start, search }: Mention, name: string) {
  const head = `${text.slice(0, start)}${name} `
  return { text: head + text.slice(start + 1 + search.length).replace(/^ /, ''), caret: head.length }
}

/** Bind `fieldProps` to the field. `onChosen` gets its new text and the file's path. */
export function useMentions(onChosen: (text: string, path: string) => void) {
  const { backend, toasts } = useDesk()
  const mention = shallowRef<Mention | null>(null)
  /** Null until the first reply for a mention. */
  const found = shallowRef<string[] | null>(null)
  const paths = computed(() => found.value ?? [])
  const active = ref(0)
  let field: HTMLTextAreaElement | undefined
  /** The start of the mention that Escape closed, which typing on must not open again. */
  let dismissed: number | undefined

  watch(
    () => mention.value?.search,
    async (text, _, onCleanup) => {
      let wanted = true
      onCleanup(() => (wanted = false))
      if (text === undefined || paths.value.length === 0) found.value = null
      if (text === undefined) return
      let reply: string[] = []
      await toasts.attempt(async () => (reply = await backend.call('find_files', { text })))
      if (wanted) [found.value, active.value] = [reply, 0]
    },
  )

  function close() {
    mention.value = null
  }

  function follow(event: Event) {
    // Half-typed pinyin is not in the text yet. The end of a composition brings another input event.
    if (!(event.target instanceof HTMLTextAreaElement) || ('isComposing' in event && event.isComposing)) return
    field = event.target
    const here = field.selectionStart === field.selectionEnd ? mentionAt(field.value, field.selectionStart) : null
    if (here?.start !== dismissed) dismissed = undefined
    mention.value = dismissed === undefined ? here : null
  }

  async function choose(path: string | undefined) {
    if (!field || !mention.value || path === undefined) return
    const { text, caret } = complete(field.value, mention.value, fileName(path))
    close()
    onChosen(text, path)
    await nextTick()
    field.setSelectionRange(caret, caret)
  }

  // The keys are taken while the list is on its way too, or a quick Enter would send half a name.
  function onKeydown(event: KeyboardEvent) {
    if (!mention.value || found.value?.length === 0 || isComposing(event) || event.shiftKey) return
    const count = Math.max(1, paths.value.length)
    if (event.key === 'ArrowDown') active.value = (active.value + 1) % count
    else if (event.key === 'ArrowUp') active.value = (active.value + count - 1) % count
    else if (event.key === 'Enter' || event.key === 'Tab') void choose(paths.value[active.value])
    else if (event.key === 'Escape') [dismissed, mention.value] = [mention.value.start, null]
    else return
    event.preventDefault()
  }

  const fieldProps = computed(() => ({
    'aria-autocomplete': 'list',
    'aria-controls': paths.value.length > 0 ? MENTION_LIST_ID : undefined,
    'aria-activedescendant': paths.value.length > 0 ? mentionId(active.value) : undefined,
    onInput: follow,
    onKeyup: follow,
    onClick: follow,
    onBlur: close,
    onKeydown,
  }))

  return { paths, active, fieldProps, choose, close }
}
