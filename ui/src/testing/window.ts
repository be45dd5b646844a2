// The whole window, run against a backend that a spec scripts.

import { DOMWrapper, flushPromises } from '@vue/test-utils'
import { onTestFinished, vi } from 'vitest'
import type { Backend, Method, Params, ReplyTo } from '@/backend'
import type { Event, FileEvent } from '@/backend/protocol'
import { launch } from '@/launch'
import { chat, checkup, inspection, models, seen, session, status } from './records'

export type Script = { [M in Method]?: (params: Params<M>) => ReplyTo<M> | Promise<ReplyTo<M>> }

const USUAL: Script = {
  get_status: () => status(),
  list_models: () => models(),
  list_sessions: () => [session(), session({ id: 'b', title: 'Letters', updated_at: 0 })],
  get_chat: ({ session_id }) => chat(session_id === 'a' ? {} : { turns: [], messages: [] }),
  list_calls: () => ({ calls: [], has_more: false }),
  list_tools: () => [],
  list_notes: () => [],
  find_files: () => [],
  inspect_turn: () => inspection(),
  inspect_request: () => seen(),
  get_evidence: () => ({ misfits: [], messages: [] }),
  get_checkup: () => checkup(),
}

/** A method that the script leaves out gets its usual reply, or none. */
export function fakeBackend(script: Script = {}) {
  const requests: { method: Method | 'listen'; params?: unknown }[] = []
  const native = vi.fn<Backend['native']>(async () => null)
  let handler: ((event: Event) => void) | undefined
  let fileHandler: ((event: FileEvent) => void) | undefined

  const backend: Backend = {
    async call(method, params) {
      requests.push({ method, params })
      return ((await (script[method] ?? USUAL[method])?.(params as never)) ?? null) as never
    },
    native,
    async listen(listener, fileListener) {
      await Promise.resolve()
      requests.push({ method: 'listen' })
      handler = listener
      fileHandler = fileListener
    },
  }

  async function emit(...events: Event[]) {
    events.forEach((event) => handler?.(event))
    await new Promise(requestAnimationFrame)
    await settle()
  }

  async function emitFiles(event: FileEvent) {
    fileHandler?.(event)
    await settle()
  }

  const sent = (method: Method) => requests.filter((request) => request.method === method).map(({ params }) => params)
  return { backend, native, requests, sent, emit, emitFiles }
}

export async function openWindow(path: string, script: Script = {}) {
  const fake = fakeBackend(script)
  history.replaceState(null, '', `#${path}`)
  const container = document.body.appendChild(document.createElement('div'))
  const end = launch(fake.backend, container)
  let open = true

  function close() {
    if (open) end()
    open = false
    container.remove()
  }

  onTestFinished(close)
  await settle()
  return { ...fake, close }
}

/** Waits for replies, lazy pages and redraws. Each can start the next, hence the rounds. */
export async function settle() {
  for (let round = 0; round < 2; round++) {
    await flushPromises()
    await vi.dynamicImportSettled()
  }
  await flushPromises()
}

/** Waits for what follows a pause: a search, or a fetch that is held back. */
export const eventually = (assertion: () => void) => vi.waitFor(assertion, { timeout: 10_000 })

const selector = (name: string, rest: string) => `[data-test="${name}"]${rest}`

export const find = (name: string, rest = '') => new DOMWrapper(document.body).find<HTMLInputElement>(selector(name, rest))
export const all = (name: string) => new DOMWrapper(document.body).findAll(selector(name, ''))
export const texts = (name: string) => all(name).map((element) => element.text())

export async function click(name: string, rest = '') {
  find(name, rest).element.click()
  await settle()
}

/** Types into a field of a form that a schema describes. */
export const fill = (name: string, text: string) => find('field', `[data-name="${name}"]`).setValue(text)

/** Presses a key in an element, or wherever the focus is. Resolves to whether the page took the key. */
export async function press(key: KeyboardEventInit, name?: string) {
  const event = new KeyboardEvent('keydown', { bubbles: true, cancelable: true, ...key })
  const target = name ? find(name).element : document.activeElement
  target?.dispatchEvent(event)
  await settle()
  return event.defaultPrevented
}

/** A reply that the spec releases when it chooses. */
export function held<T>() {
  let resolve!: (value: T) => void
  let reject!: (reason: unknown) => void
  const promise = new Promise<T>((...settlers) => ([resolve, reject] = settlers))
  return {
    promise,
    release: (value: T) => (resolve(value), settle()),
    fail: (reason: unknown) => (reject(reason), settle()),
  }
}

export function watchClipboard() {
  const writeText = vi.fn<(text: string) => Promise<void>>(async () => undefined)
  Object.defineProperty(navigator, 'clipboard', { value: { writeText }, configurable: true })
  return writeText
}
