import { expect, it, vi } from 'vitest'
import type { ServiceState, Status } from '@/backend/protocol'
import { fault, models, status } from '@/testing/records'
import { click, find, held, openWindow, settle } from '@/testing/window'

const serverIn = (state: ServiceState) => status({ model_server: { kind: 'own', address: null, service: { state, error: null, restarts: 0 } } })

it('subscribes before it fetches anything', async () => {
  const { requests } = await openWindow('/chat/a')
  expect(requests.slice(0, 2).map(({ method }) => method)).toEqual(['listen', 'get_status'])
})

it('prefers an announced status to the one fetched before it', async () => {
  const fetched = held<Status>()
  const { emit } = await openWindow('/chat', { get_status: () => fetched.promise })
  await emit({ type: 'status_changed', status: status({ language: 'zh' }) })
  await fetched.release(status())
  expect(find('page-title').text()).toBe('新对话')
})

it('explains in the system’s language why it cannot start, and tries again', async () => {
  vi.spyOn(navigator, 'language', 'get').mockReturnValue('zh-CN')
  const get_status = vi.fn().mockRejectedValueOnce(fault('newer_database')).mockResolvedValue(status())
  const { native, requests } = await openWindow('/', { get_status })
  expect(find('start-fault').text()).toContain('原因：newer_database')
  await click('open-data-folder')
  expect(native).toHaveBeenCalledWith({ action: 'open_folder', folder: 'data' })

  await click('try-again')
  expect(find('composer').exists()).toBe(true)
  expect(requests.filter(({ method }) => method === 'listen')).toHaveLength(1)
})

it('folds away an error that is not a fault', async () => {
  await openWindow('/', { get_status: () => Promise.reject(new TypeError('x is undefined')) })
  expect(find('fault').text()).toContain('Something went wrong')
  expect(find('fault').text()).not.toContain('TypeError')
})

it('shows a model server’s fault as a banner until the server is ready', async () => {
  const list_models = vi.fn().mockRejectedValue(fault('ollama_stopped'))
  const { emit, sent } = await openWindow('/chat', { get_status: () => serverIn('failed'), list_models })
  expect(find('model-fault').text()).toContain('Cause: ollama_stopped')
  expect(find('composer').exists()).toBe(true)
  await click('model-retry')
  expect(sent('restart_model_server')).toHaveLength(1)

  list_models.mockResolvedValue(models())
  await emit({ type: 'status_changed', status: serverIn('ready') })
  expect(find('model-fault').exists()).toBe(false)
})

it('finds a new model when the window regains focus', async () => {
  const list_models = vi.fn().mockResolvedValueOnce(models({ current: null })).mockResolvedValue(models())
  await openWindow('/chat', { list_models })
  expect(find('welcome').exists()).toBe(true)
  window.dispatchEvent(new Event('focus'))
  await settle()
  expect(find('model-switcher').text()).toBe('small')
})
