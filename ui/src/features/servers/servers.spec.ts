import { expect, it } from 'vitest'
import { fault, server, setup, status, tool } from '@/testing/records'
import { all, click, fill, find, openWindow, press, texts, type Script } from '@/testing/window'

const open = (script: Script = {}, servers = [server()]) => openWindow('/servers', { get_status: () => status({ mcp_servers: servers }), ...script })
const failed = { state: 'failed' as const, error: fault('mcp_stopped'), restarts: 3 }
const secret = (name: string, value = '') => ({ name, value, secret: true })

it('shows why a server is broken, and needs no attention once it is switched off', async () => {
  const { emit, sent } = await open({ get_log: ({ mcp_server }) => `${mcp_server} crashed` }, [server({ service: failed })])
  expect(find('nav-servers', ' [data-test="attention"]').exists()).toBe(true)
  await click('service-log', ' button')
  expect(find('mcp-server').text()).toMatch(/restarted 3 times.*node tickets.js.*Cause: mcp_stopped.*tickets crashed/)
  await click('restart')
  await click('server-switch')
  expect([sent('restart_server'), sent('switch_server')]).toEqual([[{ name: 'tickets' }], [{ name: 'tickets', enabled: false }]])

  await emit({ type: 'status_changed', status: status({ mcp_servers: [server({ enabled: false, service: failed }), server({ name: 'crm', place: 'http://crm/mcp' })] }) })
  expect([texts('service-state'), texts('restart'), all('attention')]).toEqual([['Switched off', 'Ready'], ['Reconnect'], []])
})

it('lists only a server’s own tools, and switches one', async () => {
  const { sent } = await open({ list_tools: () => [tool(), tool({ name: 'close', description: '<b>Closes</b>', provider: { kind: 'mcp', name: 'tickets' } })] })
  await click('server-tools', ' button')
  expect(texts('tool')).toEqual([expect.stringContaining('<b>Closes</b>')])
  await click('tool-switch')
  expect(sent('switch_tool')).toEqual([{ name: 'close', enabled: false }])
})

it('removes a server only once that is confirmed', async () => {
  const { sent } = await open()
  await click('server-remove')
  await click('confirm-cancel')
  await click('server-remove')
  expect(sent('remove_server')).toEqual([])
  await click('confirm-submit')
  expect([sent('remove_server'), all('confirm')]).toEqual([[{ name: 'tickets' }], []])
})

it('adds a program, and keeps what was typed when that fails', async () => {
  const { sent } = await open({ save_server: () => Promise.reject(fault('name_taken')) })
  await click('server-add')
  await find('server-name').setValue(' tickets ')
  await find('server-command').setValue('node')
  await find('server-args').setValue('my tickets.js\n\n--all ')
  await click('variable-add')
  await find('variable-name').setValue('KEY')
  await find('variable-value').setValue('k1')
  await click('variable-secret')
  await find('server-timeout').setValue('1.5')
  expect(find('server-form-submit').element.disabled).toBe(true)
  await find('server-timeout').setValue('90')
  await click('server-form-submit')
  await press({ key: 'Escape', code: 'Escape', isComposing: true }, 'server-name')
  expect(sent('save_server')).toEqual([{ setup: setup({ args: ['my tickets.js', '--all'], variables: [secret('KEY', 'k1')], timeout: 90 }), replaces: null }])
  expect([texts('server-form-fault'), find('variable-value').element.type]).toEqual([['Cause: name_taken'], 'password'])
  await press({ key: 'Escape', code: 'Escape' }, 'server-name')
  expect(all('server-form')).toEqual([])
})

it.each([
  setup({ args: ['', 'two\nlines'], variables: [secret('KEY')], disabled_tools: ['close'], timeout: 5 }),
  setup({ command: '', args: [], url: 'http://crm/mcp', variables: [secret('Authorization'), { name: 'X-Team', value: 'a', secret: false }] }),
])('saves an untouched setup as it came', async (stored) => {
  const { sent } = await open({ get_server: () => stored })
  await click('server-edit')
  await click('server-form-submit')
  expect([sent('save_server'), all('server-form')]).toEqual([[{ setup: stored, replaces: 'tickets' }], []])
})

it('sends an address its token, and none of the program’s secrets', async () => {
  const { sent } = await open({ get_server: () => setup({ variables: [secret('KEY')] }) })
  await click('server-edit')
  await click('server-kind-address')
  await find('server-url').setValue('http://crm/mcp')
  await find('server-token').setValue('Bearer t1')
  await click('server-form-submit')
  expect(sent('save_server')).toMatchObject([{ setup: { command: '', args: [], url: 'http://crm/mcp', variables: [secret('Authorization', 't1')] } }])
})

it('has each pasted server reviewed before it is saved', async () => {
  const pasted = [setup({ disabled_tools: ['close'] }), setup({ name: 'crm', command: '', args: [], url: 'http://crm/mcp' })]
  const { sent } = await open({ read_servers: () => pasted })
  await click('server-add-paste')
  await find('server-json').setValue('{}')
  await click('server-paste-submit')
  expect(texts('found-server').join()).toMatch(/node tickets.js.*http:\/\/crm\/mcp/)
  for (const left of [1, 0]) {
    await click('found-review')
    await click('server-form-submit')
    expect(all('found-server')).toHaveLength(left)
  }
  expect(sent('save_server')).toEqual(pasted.map((setup) => ({ setup, replaces: null })))
  expect([all('server-review'), all('server-paste')]).toEqual([[], []])
})

it('says so when other programs have no servers', async () => {
  await open({ find_servers: () => [{ program: 'Cursor', file: '/mcp.json', servers: [], error: null }] })
  await click('server-add-import')
  expect(find('none-found').exists()).toBe(true)
})

it('shows what a bundle runs, and installs it with its settings', async () => {
  const properties = {
    key: { type: 'string', format: 'password' },
    folders: { type: 'array', items: { type: 'string', format: 'directory' } },
    region: { oneOf: [{ const: 1, title: 'East' }, { const: 2, title: 'West' }] },
    kinds: { type: 'array', items: { enum: ['pdf', 'xlsx'] } },
    write: { type: 'boolean', default: true },
    extra: { type: 'object' },
    note: { type: 'string' },
  }
  const bundle = { name: 'files', title: 'Files', version: '1', author: 'Li', description: '', runs: 'node index.js', form: { properties, required: ['key'] }, replaces: true }
  const { native, sent } = await open({ read_bundle: () => bundle })
  native.mockResolvedValueOnce('/files.mcpb').mockResolvedValueOnce('/shared')
  await click('server-add-bundle')
  expect(find('bundle').text()).toMatch(/By Li.*node index.js.*replaces the server “files”/)
  await fill('extra', '{')
  await click('bundle-submit')
  expect(texts('field-problem')).toEqual(['Fill this in.', expect.stringContaining('not valid JSON')])

  await fill('key', 'k1')
  await fill('extra', '{"a": 1}')
  await click('field-pick')
  await click('field-add')
  for (const value of ['2', 'xlsx', 'pdf']) await click('field-option', `[data-value="${value}"]`)
  await click('field', '[data-name="write"]')
  await click('bundle-submit')
  const values = { key: 'k1', folders: ['/shared'], region: 2, kinds: ['xlsx', 'pdf'], write: false, extra: { a: 1 } }
  expect(sent('install_bundle')).toEqual([{ path: '/files.mcpb', values }])
  expect(native.mock.calls.flat()).toEqual([{ action: 'pick_file', extensions: ['mcpb', 'dxt'] }, { action: 'pick_folder' }])
})

it('attaches a resource that the filter found', async () => {
  const resources = ['Prices', 'Staff'].map((name) => ({ uri: `crm://${name}`, name, description: '' }))
  const { emit, sent } = await openWindow('/chat', { list_resources: () => resources, keep_resource: () => '/documents/Staff.md' })
  expect(all('attach-resource')).toEqual([])
  await emit({ type: 'status_changed', status: status({ mcp_servers: [server({ has_resources: true })] }) })
  await click('attach-resource')
  await find('resource-filter').setValue('staff')
  await click('resource')
  expect(sent('keep_resource')).toEqual([{ server: 'tickets', resource: resources[1] }])
  expect([texts('attachment'), all('resources')]).toEqual([['Staff.md'], []])
})
