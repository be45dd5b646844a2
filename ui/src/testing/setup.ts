// What the pages use of a web view and jsdom lacks.

import { afterEach, vi } from 'vitest'

class Unobserved {
  observe = vi.fn()
  unobserve = vi.fn()
  disconnect = vi.fn()
}

window.ResizeObserver = Unobserved
window.matchMedia = () => Object.assign(new EventTarget(), { matches: false }) as MediaQueryList
Element.prototype.scrollIntoView = vi.fn()

afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
  localStorage.clear()
})
