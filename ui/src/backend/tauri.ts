import { invoke } from '@tauri-apps/api/core'
import { listen } from '@tauri-apps/api/event'
import type { Backend, Method, Params, ReplyTo } from '.'
import type { Event, FileEvent } from './protocol'

export const tauriBackend: Backend = {
  async call<M extends Method>(method: M, params: Params<M>) {
    const { reply } = await invoke<{ reply: ReplyTo<M> }>('rpc', { request: { method, params } })
    return reply
  },
  native: (request) => invoke('native', { request }),
  async listen(handler, fileHandler) {
    await Promise.all([
      listen<Event>('engine', ({ payload }) => handler(payload)),
      listen<FileEvent>('files', ({ payload }) => fileHandler(payload)),
    ])
  },
}
