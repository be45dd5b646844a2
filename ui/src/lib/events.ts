import { onScopeDispose } from 'vue'

/** Listens to the window for as long as the calling component lives. */
export function onWindow<K extends keyof WindowEventMap>(type: K, handler: (event: WindowEventMap[K]) => void) {
  window.addEventListener(type, handler)
  onScopeDispose(() => window.removeEventListener(type, handler))
}

/** WebKit ends a composition before it reports the confirming key, which then shows only as code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229
}

/** An Escape that no input method, menu or dialog has a claim on. */
export function isFreeEscape(event: KeyboardEvent): boolean {
  const inDialog = event.target instanceof Element && event.target.closest('[role="dialog"]')
  return event.key === 'Escape' && !event.defaultPrevented && !event.repeat && !isComposing(event) && !inDialog
}
