import { expect, it, vi } from 'vitest'
import { effectScope } from 'vue'
import { REST_MS, useLive } from './live'

it('folds a burst of refreshes into one fetch after the slow one, and none once it has ended', async () => {
  vi.useFakeTimers()
  let fetches = 0
  const scope = effectScope()
  const live = scope.run(() => useLive(() => new Promise((resolve) => setTimeout(resolve, 1000, ++fetches))))
  for (let event = 0; event < 50; event++) live?.refresh()

  await vi.advanceTimersByTimeAsync(1000)
  expect([fetches, live?.reply.value]).toEqual([1, 1])
  await vi.advanceTimersByTimeAsync(REST_MS + 1000)
  expect([fetches, live?.reply.value]).toEqual([2, 2])

  live?.refresh()
  scope.stop()
  await vi.runAllTimersAsync()
  expect(fetches).toBe(2)
})
