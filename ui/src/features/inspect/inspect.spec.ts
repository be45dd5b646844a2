import { expect, it } from 'vitest'
import type { ToolCall } from '@/backend/protocol'
import { call, chat, diagnosis, fault, inspection, modelRequest, question, seen, span, text, tool, turn } from '@/testing/records'
import { all, click, eventually, fill, find, held, openWindow, texts } from '@/testing/window'

const selected = () => all('span').map((row) => row.attributes('aria-pressed') === 'true')

it('leads from one sentence in the chat to the open record in one click', async () => {
  const found = diagnosis({ layer: 'format', cause: 'malformed', request_id: 1 })
  const repairs = [{ what: 'Renamed an argument', before: '{"file": "<b>"}', after: '{"path": "<b>"}' }]
  await openWindow('/chat/a', {
    get_chat: () => chat({ turns: [turn({ status: 'done', diagnosis: found })] }),
    inspect_turn: () => inspection({}, { diagnosis: found }),
    inspect_request: () => seen({ raw: '<img src=x>', left_out: ['calculate'], repairs, calls: [{ name: 'read_file' }], error: fault('internal') }),
  })
  expect(find('diagnosis').text()).toBe('The tool failed. See why')
  await click('see-why')

  expect(find('diagnosis-card').attributes()).toMatchObject({ 'data-cause': 'malformed', 'data-layer': 'format' })
  expect(find('diagnosis-card').text()).toMatch(/Writing the tool call.*The tool failed.*no such file.*Check the file/)
  expect([find('seen').attributes('data-request'), selected()]).toEqual(['1', [false, true, false, false]])
  expect(['seen-raw', 'tools-offered', 'tools-left-out', 'repair-before', 'repair-after'].flatMap(texts)).toEqual([
    '<img src=x>', 'read_file', 'calculate', '{"file": "<b>"}', '{"path": "<b>"}',
  ])
  expect([find('repair', ' del').text(), find('repair', ' ins').text()]).toEqual(['file', 'path'])
  expect([find('seen-call').exists(), find('seen-error').exists()]).toEqual([true, true])
  expect(all('filling-part').map(({ element }) => (element as HTMLElement).style.width)).toEqual(['10%', '25%', '5%'])
})

it('does not repeat an error that the chat already shows', async () => {
  const failed = turn({ status: 'failed', error: fault('ollama_stopped'), diagnosis: diagnosis() })
  await openWindow('/chat/a', { get_chat: () => chat({ turns: [failed] }) })
  expect(find('diagnosis').text()).toContain('Cause: ollama_stopped')
  expect(find('diagnosis').text()).not.toContain('The tool failed.')
  expect([all('see-why').length, all('retry').length]).toEqual([1, 1])
})

it('opens a sound turn at its last request, and each row at its own record', async () => {
  await openWindow('/chat/a')
  expect(find('diagnosis').exists()).toBe(false)
  await click('inspect')
  expect([find('diagnosis-card').exists(), find('seen').attributes('data-request')]).toEqual([false, '2'])
  expect(all('span-bar').map(({ element }) => (element as HTMLElement).style.left)).toEqual(['0%', '25%', '50%', '75%'])
  await click('span', '[data-stage="tool"]')
  expect([find('call-result').text(), find('seen').exists(), selected()]).toEqual(['the notes', false, [false, false, true, false]])
})

it('shows misfits at their fields, what was cut, and what an MCP server said', async () => {
  const whole = call({
    provider: { kind: 'mcp', name: 'tickets' }, arguments: { rows: [{ name: 1 }], fine: true },
    result: 'start and the rest', result_for_model: 'start\n[Cut here]', log: 'Traceback',
  })
  await openWindow('/monitor/turn/1', {
    inspect_turn: () => inspection({ calls: [{ ...whole, result: 'start a', abridged: true }] }, { diagnosis: diagnosis({ call_id: 1 }) }),
    get_call: () => whole,
    get_evidence: () => ({
      misfits: [{ field: 'rows/0/name', cause: 'not text' }, { field: 'path', cause: 'missing' }, { field: '', cause: 'too many' }],
      messages: [{ sent: true, at: 1, text: '{"method":"tools/call"}' }, { sent: false, at: 2, text: '{"error":{}}' }],
    }),
  })
  expect(all('argument').map((field) => field.findAll('[data-test="misfit"]').map((misfit) => misfit.text()))).toEqual([['rows/0/name: not text'], [], ['missing']])
  expect(find('misfit', '[data-field=""]').text()).toBe('too many')
  expect([find('call-cut', ' pre').text(), find('call-log').text()]).toEqual(['and the rest', 'Traceback'])
  expect(texts('mcp-message')).toEqual([expect.stringMatching(/^Sent.*tools\/call/), expect.stringMatching(/^Received.*error/)])
})

it('runs a call again with edited arguments, and takes its approval there', async () => {
  const outcome = held<ToolCall>()
  const byHand = call({ id: 9, session_id: null, turn_id: null })
  const { emit, sent } = await openWindow('/monitor/turn/1?call=1', {
    list_tools: () => [tool({ input_schema: { properties: { path: { type: 'string' } } } })],
    call_tool: () => outcome.promise,
  })
  await click('rerun-call')
  expect(find('field').element.value).toBe('notes.txt')
  await fill('path', 'other.txt')
  await click('trial-submit')
  await emit({ type: 'call_changed', call: { ...byHand, status: 'awaiting_approval' } })
  await click('approve-once')
  await outcome.release({ ...byHand, result: 'other notes' })
  expect([sent('call_tool'), sent('decide')]).toMatchObject([[{ name: 'read_file', arguments: { path: 'other.txt' } }], [{ call_id: 9 }]])
  expect(find('trial', ' [data-test="call-result"]').text()).toBe('other notes')
})

it('follows a running turn: open spans grow, it can be approved and stopped, and its diagnosis opens', async () => {
  const start = Date.now()
  const asking = call({ status: 'awaiting_approval', question: { text: text('Read it?'), changes: [], once_only: true } })
  let current = inspection({ calls: [asking], spans: [span({ stage: 'approval', start, end: null, call_id: 1 })] }, { status: 'running', started_at: start, finished_at: null })
  const { emit, sent } = await openWindow('/monitor/turn/1', { inspect_turn: () => current })
  const first = find('span-time').text()
  await eventually(() => expect(find('span-time').text()).not.toBe(first))
  await click('approve-deny')
  await click('stop')
  expect([sent('decide'), sent('stop')]).toEqual([[{ call_id: 1, decision: 'deny' }], [{ session_id: 'a' }]])

  current = inspection({ calls: [call({ status: 'denied' })] }, { diagnosis: diagnosis({ cause: 'denied', call_id: 1 }) })
  await emit({ type: 'turn_finished', turn: current.turn })
  await eventually(() => expect(find('call-record').attributes('data-status')).toBe('denied'))
  expect([find('stop').exists(), find('approval').exists(), find('rerun').exists()]).toEqual([false, false, true])
})

it('reruns with recorded results unless told otherwise, and compares the two', async () => {
  const setup = { model: 'tiny', request: null, instructions: 'Use the tool.', tools: null, guided: true, live: false }
  const rerun = inspection({ answer: 'Fixed.', rerun_of: 1, setup }, { id: 7, session_id: 'hidden', is_rerun: true })
  const { sent } = await openWindow('/monitor/turn/1', {
    inspect_turn: ({ turn_id }) => (turn_id === 1 ? inspection({ reruns: [5] }, { diagnosis: diagnosis() }) : { ...rerun, turn: { ...rerun.turn, id: turn_id } }),
    rerun: () => rerun.turn,
  })
  await click('rerun')
  await click('other-model-option', '[data-model="tiny"]')
  await find('rerun-instructions').setValue(' Use the tool. ')
  await click('guided-on', ' input')
  await click('start-rerun')
  expect(sent('rerun')).toEqual([{ turn_id: 1, setup }])
  expect(texts('side')).toEqual([
    expect.stringMatching(/Original.*The tool failed.*4 s.*1,800 read, 60 written.*Reading notes.txt.*They say hello/s),
    expect.stringMatching(/Rerun 2.*No problem was found.*As recorded.*Use the tool.*Fixed/s),
  ])

  await click('rerun-choice', '[data-turn="5"]')
  await click('open-rerun')
  expect([find('turn-page').attributes('data-turn'), find('compare').exists()]).toEqual(['5', false])
  await click('to-original')
  expect(all('side').map((side) => side.attributes('data-turn'))).toEqual(['1', '5'])
})

it('lets a live rerun with other words and tools be approved and stopped beside the original', async () => {
  const rerun = inspection({ calls: [call({ id: 4, turn_id: 7, status: 'awaiting_approval' })] }, { id: 7, session_id: 'hidden', status: 'running', is_rerun: true })
  const { sent } = await openWindow('/monitor/turn/1', {
    list_tools: () => [tool(), tool({ name: 'calculate' })],
    inspect_turn: ({ turn_id }) => (turn_id === 1 ? inspection() : rerun),
    rerun: () => rerun.turn,
  })
  await click('rerun')
  await find('rerun-request').setValue(' ')
  expect(find('start-rerun').element.disabled).toBe(true)
  await find('rerun-request').setValue('Add them up')
  await click('choose-tools')
  await click('rerun-tools-option', '[data-tool="calculate"]')
  await click('live')
  await click('start-rerun')
  await click('side', '[data-side="rerun"] [data-test="approve-once"]')
  await click('stop-rerun')
  expect(sent('rerun')).toMatchObject([{ setup: { request: 'Add them up', tools: ['read_file', 'calculate'], guided: null, live: true } }])
  expect([sent('decide'), sent('stop')]).toEqual([[{ call_id: 4, decision: 'once' }], [{ session_id: 'hidden' }]])
})

it('keeps a rerun out of the chats', async () => {
  const rerun = turn({ id: 7, session_id: 'hidden', is_rerun: true })
  const { emit } = await openWindow('/chat/a')
  const before = find('app').html()
  await emit(
    { type: 'turn_started', turn: rerun, message: question({ session_id: 'hidden', turn_id: 7 }), replaces: null },
    { type: 'delta', session_id: 'hidden', turn_id: 7, content: 'Hello', thinking: '' },
    { type: 'call_changed', call: call({ session_id: 'hidden', turn_id: 7, status: 'awaiting_approval' }) },
    { type: 'turn_finished', turn: { ...rerun, status: 'done' } },
  )
  expect(find('app').html()).toBe(before)
})

it('exports only once a place is chosen', async () => {
  const { native, sent } = await openWindow('/monitor/turn/1')
  await click('export')
  await click('export-as', '[data-form="json"]')
  native.mockResolvedValue('/out/trace.json')
  await click('export')
  await click('export-as', '[data-form="open_telemetry"]')
  expect(sent('export_turn')).toEqual([{ turn_id: 1, form: 'open_telemetry', path: '/out/trace.json' }])
})

it('says why a turn cannot be shown', async () => {
  await openWindow('/monitor/turn/99', { inspect_turn: () => Promise.reject(fault('internal')) })
  expect([find('inspect-fault').attributes('data-code'), find('rerun').exists()]).toEqual(['internal', false])
})

it('opens a nested row at its request, and marks and counts the stronger model', async () => {
  const spans = [span({ request_id: 1, is_stronger: true }), span({ stage: 'tool', call_id: 1 }), span({ is_nested: true, request_id: 2, call_id: 1 })]
  const tiers = [{ is_stronger: false, requests: 1, read: 5000, written: 80 }, { is_stronger: true, requests: 2, read: 900, written: 30 }]
  await openWindow('/monitor/turn/1?call=1', { inspect_turn: () => inspection({ spans, tiers, requests: [modelRequest(), modelRequest({ id: 2 })] }) })
  expect(selected()).toEqual([false, true, false])
  await click('span', '[data-nested="true"]')
  expect([find('seen').attributes('data-request'), find('call-record').exists(), selected()]).toEqual(['2', false, [false, false, true]])
  expect(texts('span').map((row) => row.includes('Stronger model'))).toEqual([true, false, false])
  expect(texts('tier-total')).toEqual(['Local models 5,000 read, 80 written · 1 request', 'Stronger model 900 read, 30 written · 2 requests'])
})

it('counts no tiers where only local models worked', async () => {
  await openWindow('/monitor/turn/1', { inspect_turn: () => inspection({ tiers: [{ is_stronger: false, requests: 2, read: 1800, written: 60 }] }) })
  expect([find('waterfall').exists(), find('tier-tokens').exists()]).toEqual([true, false])
})
