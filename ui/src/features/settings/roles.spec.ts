import { expect, it } from 'vitest'
import type { Model, Roles } from '@/backend/protocol'
import { fault, model, models, roles, status, text } from '@/testing/records'
import { click, find, held, openWindow, settle, texts, watchClipboard } from '@/testing/window'

const SERVER = 'http://models.example/v1'
const withRoles = (fields: Partial<Roles>) => status({}, { roles: roles(fields) })
const tiersOff = () => ['l1', 'l2', 'l3'].map((tier) => find(`tier-${tier}`, ' input').element.disabled)

it('offers each job the models that can do it, and goes back to the usual one', async () => {
  const installed = [model(), model({ name: 'eyes', sees: true }), model({ name: 'unknown', sees: null })]
  const { emit, sent } = await openWindow('/settings', { list_models: () => models({ installed, vision: 'eyes', embedders: ['meaning'] }) })
  expect([texts('role-vision-option'), texts('role-embedding-option')]).toEqual([['eyes', 'unknown'], ['meaning']])
  expect([find('role-vision').text(), find('vision-missing').exists()]).toEqual(['Automatic (eyes)', false])
  await click('role-document-option', '[data-model="small"]')
  await click('role-embedding-option')
  await emit({ type: 'status_changed', status: withRoles({ vision: 'unknown' }) })
  expect(sent('list_models')).toHaveLength(2)
  await click('role-vision-usual')
  expect(sent('change_setting')).toEqual([
    { change: { setting: 'document_model', value: 'small' } },
    { change: { setting: 'embedding_model', value: 'meaning' } },
    { change: { setting: 'vision_model', value: null } },
  ])
})

it('names the vision model to install, until it has been downloaded', async () => {
  const download = held<string>()
  let vision: string | null = null
  const { sent } = await openWindow('/settings', { list_models: () => models({ vision }), download_model: () => download.promise })
  expect(find('vision-missing').text()).toContain('Eyes 2B (2 GB)')
  await click('vision-download')
  expect([sent('download_model'), find('vision-missing', ' [data-test="job"]').exists()]).toMatchObject([[{ name: 'eyes:2b' }], true])
  vision = 'eyes:2b'
  await download.release(vision)
  expect(find('vision-missing').exists()).toBe(false)
})

it('saves a stronger model from another server, after saying why a listing failed', async () => {
  const { sent } = await openWindow('/settings', {
    list_server_models: ({ key }) => (key ? [model({ name: 'large' })] : Promise.reject(fault('key_refused'))),
  })
  await click('stronger-choose')
  await find('stronger-address').setValue(` ${SERVER} `)
  await click('stronger-list')
  expect(find('stronger-form-fault').attributes('data-code')).toBe('key_refused')
  await find('stronger-key').setValue('sesame')
  await click('stronger-list')
  await click('stronger-model-option', '[data-model="large"]')
  await click('stronger-form-submit')
  expect(sent('choose_stronger')).toEqual([{ stronger: { server: SERVER, model: 'large' }, key: 'sesame' }])
  expect(find('stronger-form').exists()).toBe(false)
})

it('forgets the choice, and a late listing, when the address changes', async () => {
  const listing = held<Model[]>()
  await openWindow('/settings', { list_server_models: () => listing.promise })
  await click('stronger-choose')
  await click('stronger-model-option', '[data-model="small"]')
  await click('stronger-list')
  await find('stronger-address').setValue(SERVER)
  await settle()
  await listing.release([model()])
  expect([texts('stronger-model-option'), find('stronger-form-submit').element.disabled]).toEqual([[], true])
})

it('allows L2 and L3 only with a stronger model, and warns unless it is on this PC', async () => {
  const { emit, sent } = await openWindow('/settings')
  expect(tiersOff()).toEqual([false, true, true])
  await emit({ type: 'status_changed', status: withRoles({ stronger: { server: null, model: 'large' }, stronger_place: 'this_pc' }) })
  expect([tiersOff(), find('stronger-warning').exists()]).toEqual([[false, false, false], false])
  await emit({ type: 'status_changed', status: withRoles({ stronger: { server: SERVER, model: 'large' }, stronger_place: 'outside' }) })
  expect(find('stronger').text()).toMatch(/large.*models\.example.*Outside your network.*contents of your files leave this PC/s)
  await click('tier-l3', ' input')
  await click('stronger-remove')
  expect([sent('change_setting'), sent('choose_stronger')]).toEqual([[{ change: { setting: 'tier', value: 'l3' } }], [{ stronger: null, key: null }]])
})

it('copies the configuration of the chosen agent', async () => {
  const copied = watchClipboard()
  const setups = ['Codex', 'Cursor'].map((client) => ({ client, place: text(`The file of ${client}`), text: `for ${client}` }))
  const { sent } = await openWindow('/settings', { get_client_setups: () => setups })
  expect(sent('get_client_setups')).toEqual([])
  await click('clients', ' [data-test="fold"]')
  await click('client-option', '[data-client="Cursor"]')
  await click('client-copy')
  expect([find('client-place').text(), find('client-text').text()]).toEqual(['The file of Cursor', 'for Cursor'])
  expect(copied).toHaveBeenCalledWith('for Cursor')
})
