import { expect, it } from 'vitest'
import { checkup, fault, status, text } from '@/testing/records'
import { click, eventually, find, held, openWindow } from '@/testing/window'

it('shows findings with advice in the user’s language, and looks again after the model is tested', async () => {
  const findings = [{ name: text('Memory', '内存'), value: text('4 GB'), verdict: 'warning' as const, advice: text('Use a small model.', '请用小模型。') }]
  let current = checkup({ verdict: 'warning', sections: [{ id: 'pc', title: text('This PC'), note: null, findings }] })
  const tested = held<null>()
  await openWindow('/monitor?view=checkup', { get_status: () => status({ language: 'zh' }), get_checkup: () => current, test_model: () => tested.promise })
  expect(find('finding').text()).toMatch(/内存.*4 GB.*请用小模型.*注意/)
  await click('test-model')
  expect([find('job').attributes('data-stage'), find('test-model').element.disabled]).toEqual(['testing', true])
  current = checkup()
  await tested.release(null)
  await eventually(() => expect(find('checkup-summary').attributes('data-verdict')).toBe('good'))
})

it('still offers the model server when the check-up fails', async () => {
  await openWindow('/monitor?view=checkup', { get_checkup: () => Promise.reject(fault('internal')) })
  expect([find('checkup-fault').exists(), find('restart').exists()]).toEqual([true, true])
})

it('saves exactly the previewed files that stay ticked', async () => {
  const files = [{ name: 'checkup.txt', text: 'Memory: 8 GB' }, { name: 'turn.json', text: '{"request": "salaries"}' }]
  const { native, sent } = await openWindow('/monitor/turn/1', { preview_support: () => files })
  await click('support')
  await click('support-file', '[data-name="turn.json"] button')
  expect(find('support-text').text()).toContain('salaries')
  await click('support-file', '[data-name="turn.json"] input')
  await click('support-form-submit')
  expect([sent('save_support'), find('support-form').exists()]).toEqual([[], true])

  native.mockResolvedValue('/out/support.zip')
  await click('support-form-submit')
  expect([sent('preview_support'), sent('save_support')]).toEqual([[{ turn_id: 1 }], [{ files: [files[0]], path: '/out/support.zip' }]])
  expect(find('support-form').exists()).toBe(false)
})
