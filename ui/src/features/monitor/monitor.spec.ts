import { expect, it } from 'vitest'
import type { CallPage } from '@/backend/protocol'
import { call, chat, fault, question, server, skill, status, tool, turn } from '@/testing/records'
import { all, click, find, held, openWindow, press } from '@/testing/window'

const rows = () => all('call-row').map((row) => `${row.attributes('data-call')} ${row.attributes('data-status')}`)

it('shows calls live, and a stale page does not undo them', async () => {
  const page = held<CallPage>()
  const { emit } = await openWindow('/monitor', { list_calls: () => page.promise })
  await emit({ type: 'call_changed', call: call() }, { type: 'call_changed', call: call({ id: 2, session_id: 'b', status: 'running' }) })
  await page.release({ calls: [call({ status: 'running' })], has_more: false })
  expect(rows()).toEqual(['2 running', '1 done'])

  await click('call-row', '[data-call="1"] button')
  expect(find('call-result').text()).toBe('the notes')
  expect(find('call-facts').text()).toContain('took 40 ms')
  await press({ key: 'Escape' })
  expect(find('call-details').exists()).toBe(false)
})

it('filters fetched and live calls alike', async () => {
  const { emit, sent } = await openWindow('/chat/a', { list_tools: () => [tool()] })
  await click('nav-monitor')
  await click('filter-status-failed')
  await click('filter-tool-option')
  await click('filter-chat')
  expect(sent('list_calls').at(-1)).toEqual({ filter: { statuses: ['failed', 'timed_out'], name: 'read_file', session_id: 'a', before: null } })

  const calls = [{ status: 'done' as const }, { name: 'calculator' }, { session_id: 'b' }, {}]
  await emit(...calls.map((fields, id) => ({ type: 'call_changed' as const, call: call({ id, status: 'failed', ...fields }) })))
  expect(rows()).toEqual(['3 failed'])
})

it('pages to older calls', async () => {
  await openWindow('/monitor', {
    list_calls: ({ filter }) => (filter.before === 8 ? { calls: [call()], has_more: false } : { calls: [call({ id: 8 })], has_more: true }),
  })
  await click('more-calls')
  expect(rows()).toEqual(['8 done', '1 done'])
  expect(find('more-calls').exists()).toBe(false)
})

it('jumps to a call on an earlier page of its chat, and opens it', async () => {
  const latest = chat({ turns: [turn({ id: 5, status: 'done' })], messages: [question({ id: 9, turn_id: 5 })], has_earlier: true })
  await openWindow('/monitor', {
    list_calls: () => ({ calls: [call()], has_more: false }),
    get_chat: ({ before }) => (before === 5 ? chat({ calls: [call()] }) : latest),
  })
  await click('call-toggle')
  await click('jump')
  expect(document.activeElement).toBe(find('tool-toggle').element)
  expect(find('tool-card').text()).toContain('the notes')
})

it('shows why the model server is broken, with the log and Restart', async () => {
  const broken = status({
    model_server: { kind: 'own', address: null, service: { state: 'failed', error: fault('ollama_stopped'), restarts: 3 } },
    mcp_servers: [server()],
    skills: [skill()],
  })
  const { sent } = await openWindow('/monitor', { get_status: () => broken, get_log: () => 'it crashed' })
  expect(find('nav-monitor', ' [data-test="attention"]').exists()).toBe(true)
  await click('service-trouble')
  await click('service-log', ' button')
  expect(find('model-server').text()).toMatch(/restarted 3 times.*Cause: ollama_stopped.*it crashed/)
  expect([all('mcp-server'), all('skill')]).toEqual([[], []])
  await click('restart')
  expect([sent('get_log'), sent('restart_model_server')]).toEqual([[{ mcp_server: null }], [{}]])
})
