// The window's only way to the engine. It is injected, so specs run the real pages against a fake.

import type { Event, Fault, FileEvent, NativeRequest, Reply, Request } from './protocol'

export type Method = Request['method']
export type Params<M extends Method> = Extract<Request, { method: M }>['params']
export type ReplyTo<M extends Method> = Extract<Reply, { method: M }>['reply']

export interface Backend {
  /** Rejects with a `Fault`. */
  call<M extends Method>(method: M, params: Params<M>): Promise<ReplyTo<M>>
  /** Resolves to the chosen path, if any. */
  native(request: NativeRequest): Promise<string | null>
  /** Resolves once no event, from the engine or about dragged and picked files, can be missed. */
  listen(handler: (event: Event) => void, fileHandler: (event: FileEvent) => void): Promise<void>
}

/** Gives anything that was thrown the shape of a fault, so that a stack trace is never the message. */
export function toFault(thrown: unknown): Fault {
  if (typeof thrown === 'object' && thrown !== null && 'code' in thrown && 'message' in thrown && 'detail' in thrown) {
    return thrown as Fault
  }
  return {
    code: 'internal',
    message: {
      en: 'Something went wrong in Deskhand. Try again; if it repeats, restart Deskhand.',
      zh: 'Deskhand 出现了问题。请重试；如果反复出现，请重启 Deskhand。',
    },
    detail: String(thrown),
  }
}
