import { expect, it } from 'vitest'
import { fault, models, text } from '@/testing/records'
import { all, click, find, held, openWindow } from '@/testing/window'

const suggested = ['small', 'best', 'huge'].map((name, index) => ({
  name, title: name, note: text('A note'), bytes: (index + 1) * 2 ** 30, fits: name !== 'huge', recommended: name === 'best',
}))
const none = models({ installed: [], current: null, suggested })

it('puts the recommended model first and says which does not fit', async () => {
  await openWindow('/chat', { list_models: () => none })
  const offers = all('suggested-model')
  expect(offers.map((offer) => offer.attributes('data-model'))).toEqual(['best', 'small', 'huge'])
  expect(offers[0]?.text()).toContain('2 GBRecommended')
  expect(offers[2]?.text()).toContain('Too large for this PC')
})

it('shows a download’s progress across pages, then the chat', async () => {
  const download = held<string>()
  let list = none
  const { emit, sent } = await openWindow('/chat', { list_models: () => list, download_model: () => download.promise })
  await click('download')
  const [{ job, name }] = sent('download_model') as [{ job: string; name: string }]
  await emit({ type: 'job_progress', job, stage: 'downloading', done: 2 ** 29, total: 2 ** 31 })
  await click('nav-monitor')
  await click('new-chat')
  expect(find('job-progress').text()).toBe('Downloading… 25% · 512 MB of 2 GB')

  list = models({ current: name })
  await download.release(name)
  expect(find('model-switcher').text()).toBe('best')
})

it('does not call a cancelled job an error', async () => {
  const download = held<string>()
  const { sent } = await openWindow('/chat', { list_models: () => none, download_model: () => download.promise })
  await click('download')
  await click('job-cancel')
  expect(sent('download_model')).toMatchObject(sent('cancel_job'))
  await download.fail(fault('cancelled'))
  expect([find('job').exists(), find('job-fault').exists(), find('download').exists()]).toEqual([false, false, true])
})

it('says why a file could not be imported', async () => {
  const { native, sent } = await openWindow('/chat', { list_models: () => none, import_model: () => Promise.reject(fault('not_gguf')) })
  native.mockResolvedValue('E:\\model.gguf')
  await click('way-import', ' input')
  await click('import')
  expect(sent('import_model')).toMatchObject([{ path: 'E:\\model.gguf' }])
  expect(find('job-fault').text()).toBe('Cause: not_gguf')
})

it('offers a server when Ollama is missing, and keeps an address that failed', async () => {
  await openWindow('/chat', {
    list_models: () => Promise.reject(fault('ollama_missing')),
    connect: () => Promise.reject(fault('server_unreachable')),
  })
  expect(find('welcome-fault').text()).toContain('Cause: ollama_missing')
  await find('server-address').setValue('http://models.test')
  await click('connect')
  expect(find('job-fault').text()).toBe('Cause: server_unreachable')
  expect(find('server-address').element.value).toBe('http://models.test')
})

it('leaves old chats readable while there is no model', async () => {
  await openWindow('/chat/a', { list_models: () => none })
  expect(find('answer').text()).toBe('It is 3527758.')
  await click('set-up')
  expect(find('welcome').exists()).toBe(true)
})
