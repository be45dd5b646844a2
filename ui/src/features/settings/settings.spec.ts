import { expect, it } from 'vitest'
import { fault, status, tool } from '@/testing/records'
import { click, find, openWindow, texts, watchClipboard } from '@/testing/window'

it('changes the language and the theme', async () => {
  const { emit, sent } = await openWindow('/settings')
  await click('language-zh', ' input')
  await click('theme-dark', ' input')
  await emit({ type: 'status_changed', status: status({ language: 'zh' }, { language: 'zh', theme: 'dark' }) })
  expect(find('page-title').text()).toBe('设置')
  expect([document.documentElement.lang, document.documentElement.className]).toEqual(['zh-CN', 'dark'])

  await click('theme-system', ' input')
  expect(sent('change_setting')).toEqual([
    { change: { setting: 'language', value: 'zh' } },
    { change: { setting: 'theme', value: 'dark' } },
    { change: { setting: 'theme', value: null } },
  ])
})

it('changes the model and the work folder', async () => {
  const { native, sent } = await openWindow('/settings')
  await click('model-option', '[data-model="tiny"]')
  await click('change-workspace')
  native.mockResolvedValue('/reports')
  await click('change-workspace')
  expect(sent('change_setting')).toEqual([{ change: { setting: 'model', value: 'tiny' } }, { change: { setting: 'workspace', value: '/reports' } }])
})

it('disables what a variable fixes, and names the variable', async () => {
  const overridden = ['workspace', 'model', 'server'].map((setting) => ({ setting, variable: `DESKHAND_${setting.toUpperCase()}` }))
  await openWindow('/settings', { get_status: () => status({ overridden }) })
  const controls = [find('change-workspace'), find('model-select', ' input'), find('server-address')]
  expect(controls.map(({ element }) => element.disabled)).toEqual([true, true, true])
  expect(texts('fixed').map((reason) => /DESKHAND_\w+/.exec(reason)?.[0])).toEqual(overridden.map(({ variable }) => variable))
})

it('keeps, replaces and removes the key, and goes back to this PC', async () => {
  const server = 'http://models.test/v1'
  const { sent } = await openWindow('/settings', { get_status: () => status({}, { server, has_key: true }) })
  await click('connect')
  await find('server-key').setValue('secret')
  await click('connect')
  expect(find('server-key').element.value).toBe('')
  await click('remove-key')
  await click('use-this-pc')
  expect(sent('connect')).toMatchObject([
    { address: server, key: null },
    { address: server, key: 'secret' },
    { address: server, key: '' },
    { address: null, key: null },
  ])
})

it('switches a tool off and withdraws its standing approval', async () => {
  const state = { enabled: true, always_allowed: true }
  await openWindow('/settings', {
    list_tools: () => [tool(state)],
    switch_tool: ({ enabled }) => ((state.enabled = enabled), null),
    revoke_tool: () => ((state.always_allowed = false), null),
  })
  await click('tool-switch')
  expect(find('tool').attributes('data-enabled')).toBe('false')
  await click('tool-revoke')
  expect(find('tool-revoke').exists()).toBe(false)
})

it('adds a folder once, removes one, and says how far the index is', async () => {
  const index = { files: 1200, waiting: 3, unreadable: 0, model: null }
  const { native, sent } = await openWindow('/settings', { get_status: () => status({ index }, { folders: ['/share'] }) })
  expect(texts('index-status')).toEqual(['1,200 files ready to search · 3 waiting'])
  for (const picked of [null, '/share', '/archive']) {
    native.mockResolvedValueOnce(picked)
    await click('folder-add')
  }
  await click('folder-remove')
  expect(sent('change_setting')).toEqual([['/share', '/archive'], []].map((value) => ({ change: { setting: 'folders', value } })))
})

it('switches the gateway on, gives its address and token, and says when its port is taken', async () => {
  const copied = watchClipboard()
  const { emit, sent } = await openWindow('/settings')
  expect(find('gateway-token').exists()).toBe(false)
  await click('gateway-switch')
  const gateway = { on: true, address: 'http://127.0.0.1:11480/v1', token: 'sesame', error: null }
  await emit({ type: 'status_changed', status: status({ gateway }) })
  expect(find('gateway-address').text()).toContain(gateway.address)
  await click('gateway-token', ' button')
  expect(copied).toHaveBeenCalledWith('sesame')

  await emit({ type: 'status_changed', status: status({ gateway: { on: true, address: null, token: null, error: fault('port_taken') } }) })
  expect([find('fault').attributes('data-code'), find('gateway-address').exists()]).toEqual(['port_taken', false])
  await click('gateway-switch')
  expect(sent('change_setting')).toEqual([true, false].map((value) => ({ change: { setting: 'gateway', value } })))
})
