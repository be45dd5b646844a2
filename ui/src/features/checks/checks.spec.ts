import { expect, it } from 'vitest'
import type { Check } from '@/backend/protocol'
import { call, check, fault, question, text, turn } from '@/testing/records'
import { all, click, eventually, find, held, openWindow, texts } from '@/testing/window'

const outcomes = () => all('check').map((row) => row.attributes('data-outcome'))

it('saves a turn as a check, as edited', async () => {
  const { sent } = await openWindow('/monitor/turn/1', { draft_check: () => check() })
  await click('save-check')
  await find('check-name').setValue(' Weekly notes ')
  await find('check-words').setValue('hello\n\n 1,200 ')
  await click('check-form-submit')
  expect(sent('save_check')).toEqual([{ check: check({ name: 'Weekly notes', words: ['hello', '1,200'] }) }])
  expect(find('check-form').exists()).toBe(false)
})

it('runs all checks as a job, and links a failure to its rerun', async () => {
  let checks = [check(), check({ turn_id: 2 })]
  let job = ''
  const ended = held<Check[]>()
  const { emit, sent } = await openWindow('/monitor?view=checks', { list_checks: () => checks, run_checks: (params) => ((job = params.job), ended.promise) })
  await click('other-model-option', '[data-model="tiny"]')
  await click('run-checks')
  expect(sent('run_checks')).toEqual([{ job, turn_ids: null, model: 'tiny', live: false }])

  checks = [check({ last: { turn_id: 8, at: 1, problems: [text('It did not say hello.')] } }), check({ turn_id: 2 })]
  await emit({ type: 'job_progress', job, stage: 'testing', done: 1, total: 2 }, { type: 'checks_changed' })
  expect(find('job-progress').text()).toContain('1 of 2')
  await eventually(() => expect(outcomes()).toEqual(['failed', 'unrun']))
  expect(texts('check-problem')).toEqual(['It did not say hello.'])

  await click('job-cancel')
  await ended.fail(fault('cancelled'))
  expect([sent('cancel_job'), find('job').exists(), find('job-fault').exists()]).toEqual([[{ job }], false, false])
  await click('check-rerun')
  expect([find('compare').exists(), sent('inspect_turn').slice(0, 2)]).toEqual([true, [{ turn_id: 1 }, { turn_id: 8 }]])
})

it('keeps the approval of a live check for when its page is shown again', async () => {
  const asking = call({ id: 5, session_id: 'hidden', turn_id: 7, status: 'awaiting_approval' })
  const { emit, sent } = await openWindow('/monitor?view=checks', { list_checks: () => [check()], run_checks: () => held<Check[]>().promise })
  await click('live')
  await click('run-check')
  await click('view-calls', ' input')
  await emit(
    { type: 'turn_started', turn: turn({ id: 7, session_id: 'hidden', is_rerun: true }), message: question(), replaces: null },
    { type: 'call_changed', call: asking },
  )
  await click('view-checks', ' input')
  await click('approve-once')
  await emit({ type: 'call_changed', call: { ...asking, status: 'done' } })
  expect([sent('run_checks'), sent('decide'), all('approval')]).toMatchObject([[{ turn_ids: [1], live: true }], [{ call_id: 5 }], []])
})

it('deletes a check only once that is confirmed', async () => {
  let checks = [check({ last: { turn_id: 8, at: 1, problems: [] } })]
  const { emit, sent } = await openWindow('/monitor?view=checks', { list_checks: () => checks })
  await click('delete-check')
  expect([outcomes(), sent('delete_check')]).toEqual([['passed'], []])
  await click('confirm-submit')
  expect(sent('delete_check')).toEqual([{ turn_id: 1 }])
  checks = []
  await emit({ type: 'checks_changed' })
  await eventually(() => expect(find('checks-empty').exists()).toBe(true))
})
