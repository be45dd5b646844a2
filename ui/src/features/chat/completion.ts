// Completes what follows a sign, such as `@` or `/`, in a text field.

import { computed, nextTick, ref, shallowRef, watch, type Component } from 'vue'
import { useDesk } from '@/desk'
import { isComposing } from '@/lib/events'

export const COMPLETION_LIST_ID = 'completions'
export const completionId = (index: number) => `completion-${index}`

export interface Typed {
  /** Where the sign is. */
  start: number
  search: string
}

export interface Completion {
  key: string
  icon: Component
  label: string
  note: string
  /** What takes the place of the sign and the search. Without it, the text stays. */
  text?: string
  onChosen?: () => void
}

export interface Completer {
  /** The `data-test` of its rows. */
  name: string
  label: () => string
  at: (text: string, caret: number) => Typed | null
  find: (search: string) => Promise<Completion[]> | Completion[]
}

/** Puts `name` and a space in the place of what was typed. */
export function complete(text: string, { start, search }: Typed, name: string) {
  const head = `${text.slice(0, start)}${name} `
  return { text: head + text.slice(start + 1 + search.length).replace(/^ /, ''), caret: head.length }
}

/** Bind `fieldProps` to the field. `onText` gets its new text. The first completer that finds its sign is used. */
export function useCompletion(completers: Completer[], onText: (text: string) => void) {
  const { toasts } = useDesk()
  const typed = shallowRef<(Typed & { completer: Completer }) | null>(null)
  const completer = computed(() => typed.value?.completer)
  /** Null until the first reply for a sign. */
  const found = shallowRef<Completion[] | null>(null)
  const choices = computed(() => found.value ?? [])
  const active = ref(0)
  let field: HTMLTextAreaElement | undefined
  /** Where the sign is whose list Escape closed, which typing on must not open again. */
  let dismissed: number | undefined

  watch([completer, () => typed.value?.search], async ([source, search], [before], onCleanup) => {
    let wanted = true
    onCleanup(() => (wanted = false))
    if (source !== before || choices.value.length === 0) found.value = null
    if (!source || search === undefined) return
    let reply: Completion[] = []
    await toasts.attempt(async () => (reply = await source.find(search)))
    if (wanted) [found.value, active.value] = [reply, 0]
  })

  function close() {
    typed.value = null
  }

  function typedIn({ value, selectionStart, selectionEnd }: HTMLTextAreaElement) {
    if (selectionStart !== selectionEnd) return null
    for (const completer of completers) {
      const here = completer.at(value, selectionStart)
      if (here) return { ...here, completer }
    }
    return null
  }

  function follow(event: Event) {
    // Half-typed pinyin is not in the text yet. The end of a composition brings another input event.
    if (!(event.target instanceof HTMLTextAreaElement) || ('isComposing' in event && event.isComposing)) return
    field = event.target
    const here = typedIn(field)
    if (here?.start !== dismissed) dismissed = undefined
    typed.value = dismissed === undefined ? here : null
  }

  async function choose(choice: Completion | undefined) {
    if (!field || !typed.value || !choice) return
    const completed = choice.text === undefined ? null : complete(field.value, typed.value, choice.text)
    close()
    if (completed) onText(completed.text)
    choice.onChosen?.()
    await nextTick()
    if (completed) field.setSelectionRange(completed.caret, completed.caret)
  }

  // The keys are taken while the list is on its way too, or a quick Enter would send half a name.
  function onKeydown(event: KeyboardEvent) {
    if (!typed.value || found.value?.length === 0 || isComposing(event) || event.shiftKey) return
    const count = Math.max(1, choices.value.length)
    if (event.key === 'ArrowDown') active.value = (active.value + 1) % count
    else if (event.key === 'ArrowUp') active.value = (active.value + count - 1) % count
    else if (event.key === 'Enter' || event.key === 'Tab') void choose(choices.value[active.value])
    else if (event.key === 'Escape') [dismissed, typed.value] = [typed.value.start, null]
    else return
    event.preventDefault()
  }

  const fieldProps = computed(() => ({
    'aria-autocomplete': 'list',
    'aria-controls': choices.value.length > 0 ? COMPLETION_LIST_ID : undefined,
    'aria-activedescendant': choices.value.length > 0 ? completionId(active.value) : undefined,
    onInput: follow,
    onKeyup: follow,
    onClick: follow,
    onBlur: close,
    onKeydown,
  }))

  const listProps = computed(() => ({ completer: completer.value, choices: choices.value, active: active.value, onChoose: choose }))

  return { fieldProps, listProps, close }
}
