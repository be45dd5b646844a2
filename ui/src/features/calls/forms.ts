// What running calls ask of the user. A form is announced once and never stored, so it is kept outside any page.

import { shallowReactive } from 'vue'
import type { Event, Form, ToolCall } from '@/backend/protocol'
import { hasEnded } from '@/lib/calls'

export type Forms = ReturnType<typeof createForms>

/** `serial` tells a call's next form from the one before it. */
export type OpenForm = Form & { serial: number }

export function createForms() {
  const open = shallowReactive(new Map<number, OpenForm>())
  let serial = 0

  function apply(event: Event) {
    if (event.type === 'call_changed' && hasEnded(event.call)) open.delete(event.call.id)
    if (event.type !== 'form_changed') return
    if (event.form) open.set(event.call_id, { ...event.form, serial: serial++ })
    else open.delete(event.call_id)
  }

  const of = (call: ToolCall) => (hasEnded(call) ? undefined : open.get(call.id))
  const needsUser = (call: ToolCall) => call.status === 'awaiting_approval' || of(call) !== undefined

  return { apply, of, needsUser }
}
