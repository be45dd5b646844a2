import { expect, it, vi } from 'vitest'
import type { Session } from '@/backend/protocol'
import { fault, session } from '@/testing/records'
import { click, find, held, openWindow, press, texts } from '@/testing/window'

async function choose(action: string) {
  await click('session-menu')
  await click(`session-${action}`)
}

it('lists pinned chats first, then the most recent', async () => {
  const { emit } = await openWindow('/chat')
  await emit({ type: 'session_changed', session: session({ id: 'c', title: 'New', updated_at: 9 }) })
  await emit({ type: 'session_changed', session: session({ id: 'b', title: 'Letters', pinned: true }) })
  expect(texts('session-title')).toEqual(['Letters', 'New', 'Sums'])
})

it('does not let a stale list undo a rename or a deletion', async () => {
  const list = held<Session[]>()
  const { emit } = await openWindow('/chat', { list_sessions: () => list.promise })
  await emit({ type: 'session_changed', session: session({ title: 'Renamed' }) }, { type: 'session_deleted', session_id: 'b' })
  await list.release([session(), session({ id: 'b' })])
  expect(texts('session-title')).toEqual(['Renamed'])
})

it('leaves a deleted chat, and Undo brings it back', async () => {
  const { emit, sent } = await openWindow('/chat/a')
  await choose('delete')
  await emit({ type: 'session_deleted', session_id: 'a' })
  expect(texts('session-title')).toEqual(['Letters'])
  expect(find('empty-chat').exists()).toBe(true)

  await click('undo')
  await emit({ type: 'session_changed', session: session() })
  expect(sent('restore_session')).toEqual([{ session_id: 'a' }])
  expect(texts('answer')).toEqual(['It is 3527758.'])
  expect(find('undo').exists()).toBe(false)
})

it('renames on Enter, but not while composing or after Escape', async () => {
  const { sent } = await openWindow('/chat')
  await choose('rename')
  expect(document.activeElement).toBe(find('session-name').element)
  await find('session-name').setValue('Dropped')
  await press({ key: 'Escape' })

  await choose('rename')
  await find('session-name').setValue(' 报销 ')
  await press({ key: 'Enter', isComposing: true })
  expect(sent('rename_session')).toEqual([])
  await press({ key: 'Enter' })
  expect(sent('rename_session')).toEqual([{ session_id: 'a', title: '报销' }])
})

it('keeps a name that could not be saved', async () => {
  await openWindow('/chat', { rename_session: () => Promise.reject(fault('disk_full')) })
  await choose('rename')
  await find('session-name').setValue('Budget')
  await press({ key: 'Enter' })
  expect(find('session-name').element.value).toBe('Budget')
  expect(find('toast').text()).toContain('disk_full')
})

it('works the menu by keyboard', async () => {
  await openWindow('/chat')
  await click('session-menu')
  await press({ key: 'ArrowUp' })
  expect(document.activeElement).toBe(find('session-delete').element)
  await press({ key: 'Escape' })
  expect(find('menu').exists()).toBe(false)
  expect(document.activeElement).toBe(find('session-menu').element)
})

it('pins a chat', async () => {
  const { sent } = await openWindow('/chat')
  await choose('pin')
  expect(sent('pin_session')).toEqual([{ session_id: 'a', pinned: true }])
})

it('exports only once a file has been chosen', async () => {
  const { native, sent } = await openWindow('/chat')
  await choose('export')
  expect(native).toHaveBeenCalledWith({ action: 'pick_export_file', name: 'Sums.md' })
  native.mockResolvedValue('/out/Sums.md')
  await choose('export')
  expect(sent('export_session')).toEqual([{ session_id: 'a', path: '/out/Sums.md' }])
})

it('searches from Ctrl+K, marks the match, and ends at Escape', async () => {
  await openWindow('/chat', {
    list_sessions: ({ search }) => (search === '销售' ? [session({ snippet: '本月<b>销售额' })] : [session(), session({ id: 'b' })]),
  })
  await press({ key: 'k', ctrlKey: true })
  expect(document.activeElement).toBe(find('session-search').element)
  await find('session-search').setValue('销售')
  await vi.waitFor(() => expect(texts('session-snippet')).toEqual(['本月<b>销售额']), 5000)
  expect(find('session-snippet', ' mark').text()).toBe('销售')

  await press({ key: 'Escape' })
  expect(texts('session-title')).toHaveLength(2)
})

it('reopens the last chat at launch, or a new one if that is gone', async () => {
  const first = await openWindow('/chat/a')
  first.close()
  const second = await openWindow('/')
  expect(find('page-title').text()).toBe('Sums')
  second.close()
  await openWindow('/', { get_chat: () => Promise.reject(fault('not_found')) })
  expect(find('empty-chat').exists()).toBe(true)
  expect(find('chat-fault').exists()).toBe(false)
})
