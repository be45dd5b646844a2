import { expect, it } from 'vitest'
import type { Note } from '@/backend/protocol'
import { fault } from '@/testing/records'
import { click, find, openWindow, press, texts } from '@/testing/window'

const note: Note = { id: 4, text: 'Our year starts in April', updated_at: 1 }

it('says how to make a note, adds one, and lists it once announced', async () => {
  let notes: Note[] = []
  const { emit, sent } = await openWindow('/notes', { list_notes: () => notes })
  expect(find('no-notes').text()).toContain('Remember that…')
  await find('note-field').setValue(` ${note.text} `)
  await click('note-add')
  expect(sent('save_note')).toEqual([{ id: null, text: note.text }])
  expect(find('note-field').element.value).toBe('')
  notes = [note]
  await emit({ type: 'notes_changed' })
  expect(texts('note-text')).toEqual([note.text])
})

it('keeps an edit that cannot be saved, until Escape', async () => {
  const { sent } = await openWindow('/notes', { list_notes: () => [note], save_note: () => Promise.reject(fault('notes_full')) })
  await click('note-edit')
  await find('note-edit-field').setValue('In May')
  await click('note-save')
  expect(sent('save_note')).toEqual([{ id: 4, text: 'In May' }])
  expect([find('note-edit-field').element.value, find('note-fault').text()]).toEqual(['In May', 'Cause: notes_full'])
  await press({ key: 'Escape' })
  expect(texts('note-text')).toEqual([note.text])
})

it('deletes a note, and puts it back at Undo', async () => {
  const { sent } = await openWindow('/notes', { list_notes: () => [note] })
  await click('note-delete')
  await click('undo')
  expect([sent('delete_note'), sent('save_note')]).toEqual([[{ id: 4 }], [{ id: null, text: note.text }]])
})
