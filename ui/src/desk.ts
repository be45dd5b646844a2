// The state that outlives a page. One subscription feeds all of it, and is made before any fetch.

import { inject, onScopeDispose, type InjectionKey } from 'vue'
import type { Backend } from './backend'
import type { Event, FileEvent, Folder } from './backend/protocol'
import { createForms } from './features/calls/forms'
import { createChats } from './features/chat/chats'
import { createDrafts } from './features/chat/drafts'
import { createAttachments } from './features/files/attachments'
import { createJobs } from './features/models/jobs'
import { createModels } from './features/models/models'
import { createSessions } from './features/sessions/sessions'
import { createStatus } from './features/shell/status'
import { createToasts } from './features/shell/toasts'
import { t } from './i18n'

export type Desk = ReturnType<typeof createDesk>
export const deskKey: InjectionKey<Desk> = Symbol('desk')

export function createDesk(backend: Backend) {
  const toasts = createToasts()
  const status = createStatus(backend)
  const models = createModels(backend, status.current)
  const jobs = createJobs(backend, models.refresh)
  const sessions = createSessions(backend)
  const forms = createForms()
  const chats = createChats(backend, forms)
  const drafts = createDrafts()
  const attachments = createAttachments(drafts)
  const handlers = new Set([status.apply, jobs.apply, sessions.apply, forms.apply, chats.apply])
  const fileHandlers = new Set<(event: FileEvent) => void>()
  let subscription: Promise<void> | undefined

  /** Fetches what other programs, such as the command line, may have changed. */
  async function refresh() {
    if (!status.current.value) return
    await Promise.all([models.refresh(), toasts.attempt(sessions.refresh)])
  }

  async function start() {
    subscription ??= backend.listen(
      (event) => handlers.forEach((handler) => handler(event)),
      (event) => fileHandlers.forEach((handler) => handler(event)),
    )
    await status.open(subscription)
    await refresh()
  }

  /** Calls `handler` with each event for as long as the calling component lives. */
  function onEvent(handler: (event: Event) => void) {
    handlers.add(handler)
    onScopeDispose(() => handlers.delete(handler))
  }

  /** As `onEvent`, for files that are dragged to the window or picked. */
  function onFiles(handler: (event: FileEvent) => void) {
    fileHandlers.add(handler)
    onScopeDispose(() => fileHandlers.delete(handler))
  }

  const openFile = (sessionId: string | null, path: string) =>
    toasts.attempt(() => backend.native({ action: 'open_file', session_id: sessionId, path }))

  const openFolder = (folder: Folder) => toasts.attempt(() => backend.native({ action: 'open_folder', folder }))

  /** Asks where to save a file, has `write` put it there, and says so. Resolves to whether a place was chosen. */
  async function saveAs(name: string, write: (path: string) => Promise<unknown>): Promise<boolean> {
    const path = await backend.native({ action: 'pick_export_file', name })
    if (!path) return false
    await write(path)
    toasts.show(t.value.sessions.exported(path))
    return true
  }

  return { backend, toasts, status, models, jobs, sessions, forms, chats, drafts, attachments, start, refresh, onEvent, onFiles, openFile, openFolder, saveAs }
}

export function useDesk(): Desk {
  const desk = inject(deskKey)
  if (!desk) throw new Error('The desk was not provided.')
  return desk
}
