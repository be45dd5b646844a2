import { expect, it } from 'vitest'
import type { CallPage, Turn } from '@/backend/protocol'
import { call, chat, diagnosis, fault, question, server, skill, status, tool, turn } from '@/testing/records'
import { all, click, eventually, fill, find, held, openWindow, press } from '@/testing/window'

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
  expect(sent('list_calls').at(-1)).toEqual({ filter: { statuses: ['failed', 'timed_out'], name: 'read_file', session_id: 'a', server: null, text: null, before: null } })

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

it('searches once typing pauses, trusts what the engine found, and filters live calls by server and words', async () => {
  const provider = { kind: 'mcp' as const, name: 'tickets' }
  const { emit, sent } = await openWindow('/monitor', {
    get_status: () => status({ mcp_servers: [server()] }),
    list_calls: ({ filter }) => ({ calls: filter.text ? [call({ provider })] : [call({ id: 2, provider })], has_more: false }),
  })
  await click('filter-server-option')
  await find('filter-text').setValue('prin')
  await find('filter-text').setValue(' printer jam ')
  await eventually(() => expect(rows()).toEqual(['1 done']))
  expect(sent('list_calls').slice(2)).toMatchObject([{ filter: { server: 'tickets', text: 'printer jam' } }])

  const result = 'A jam in the Printer'
  await emit({ type: 'call_changed', call: call({ id: 3, result }) }, { type: 'call_changed', call: call({ id: 4, provider, result }) })
  expect(rows()).toEqual(['4 done', '1 done'])
})

it('goes from a call to its turn with that call open, and offers no chat for a rerun', async () => {
  await openWindow('/monitor', { list_calls: () => ({ calls: [call({ session_id: 'hidden' })], has_more: false }) })
  await click('call-toggle')
  expect([find('call-row').text().includes('Rerun'), find('jump').exists()]).toEqual([true, false])
  await click('open-turn')
  expect([find('call-record').attributes('data-call'), find('seen').exists()]).toEqual(['1', false])
  expect(find('nav-monitor').classes()).toContain('router-link-active')
})

it('runs any tool by hand from a form', async () => {
  const { sent } = await openWindow('/monitor', {
    list_tools: () => [tool(), tool({ name: 'double', input_schema: { properties: { amount: { type: 'number' } }, required: ['amount'] } })],
    call_tool: () => call({ session_id: null, turn_id: null, result: '42' }),
  })
  await click('run-tool')
  await click('trial-tool-option', '[data-tool="double"]')
  await click('trial-submit')
  expect(find('field-problem').exists()).toBe(true)
  await fill('amount', '21')
  await click('trial-submit')
  expect(sent('call_tool')).toMatchObject([{ name: 'double', arguments: { amount: 21 } }])
  expect(find('call-result').text()).toBe('42')
})

it('lists turns page by page and live, and Back returns to the same list', async () => {
  const stored = [turn({ id: 3, status: 'done', diagnosis: diagnosis() }), turn({ id: 2, status: 'done' }), turn({ status: 'done' })]
  const listed = () => all('turn-row').map((row) => Number(row.attributes('data-turn')))
  const { emit } = await openWindow('/monitor', {
    list_turns: ({ only_failed, before }) =>
      stored.filter(({ id, diagnosis }) => id < (before ?? Infinity) && (diagnosis || !only_failed)).slice(0, 2).map((turn): [Turn, string] => [turn, 'Sum it']),
  })
  await click('view-turns', ' input')
  expect(find('turn-row').text()).toMatch(/Had a problem.*Sum it.*The tool failed/)
  await click('more-turns')
  expect([listed(), find('more-turns').exists()]).toEqual([[3, 2, 1], false])

  stored.unshift(turn({ id: 4, session_id: 'b' }))
  await emit({ type: 'turn_started', turn: turn({ id: 4, session_id: 'b' }), message: question(), replaces: null })
  await eventually(() => expect(listed()).toEqual([4, 3, 2, 1]))
  stored.shift()
  await emit({ type: 'session_deleted', session_id: 'b' })
  expect(listed()).toEqual([3, 2, 1])

  await click('only-failed')
  await click('turn-row')
  expect(find('turn-page').attributes('data-turn')).toBe('3')
  await click('back')
  await eventually(() => expect(listed()).toEqual([3]))
  history.back()
  await eventually(() => expect(find('calls-empty').exists()).toBe(true))
})
