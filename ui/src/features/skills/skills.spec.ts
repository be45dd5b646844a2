import { expect, it, vi } from 'vitest'
import type { Skill, ToolCall } from '@/backend/protocol'
import { call, draft, fault, skill, status, turn } from '@/testing/records'
import { all, click, fill, find, held, openWindow, press, settle, texts, type Script } from '@/testing/window'

const open = (fields: Partial<Skill> = {}, script: Script = {}) =>
  openWindow('/skills', { get_status: () => status({ skills: [skill(fields)] }), send: () => turn(), open_skill: () => draft(), check_skill: () => skill(), ...script })

it('shows why a skill is broken, and needs no attention once it is switched off', async () => {
  const errors = [fault('bad_skill')]
  const { emit, sent } = await open({ errors, triggers: ['周报'] })
  expect(find('skill').text()).toMatch(/Weekly report.*\/weekly.*Routine.*Yours.*Sums up the week.*周报.*Cause: bad_skill/)
  expect([find('skill-run').element.disabled, find('nav-skills', ' [data-test="attention"]').exists()]).toEqual([true, true])
  await click('skill-switch')
  expect(sent('switch_skill')).toEqual([{ id: 'weekly', enabled: false }])
  await emit({ type: 'status_changed', status: status({ skills: [skill({ errors, enabled: false })] }) })
  expect(all('attention')).toEqual([])
})

it('runs a routine in a new chat at one click', async () => {
  const { sent } = await open()
  await click('skill-run')
  expect([sent('send'), location.hash]).toMatchObject([[{ session_id: null, text: '/weekly' }], '#/chat/a'])
})

it('tries instructions with a sample request', async () => {
  const { sent } = await open({ kind: 'instructions' })
  await click('skill-try')
  await find('try-request').setValue('for May')
  await click('try-submit')
  expect([sent('send'), location.hash]).toMatchObject([[{ session_id: null, text: '/weekly for May' }], '#/chat/a'])
})

const SCRIPT = { kind: 'script' as const, scripts: [{ name: 'rate', runs: 'rate.py', input_schema: { properties: { days: { type: 'integer' } } } }] }
const byHand = (fields: Partial<ToolCall>) => call({ id: 7, session_id: null, turn_id: null, message_id: null, name: 'rate', ...fields })

it('follows a script’s call through its approval to its result', async () => {
  const ended = held<ToolCall>()
  const { emit, sent } = await open(SCRIPT, { call_tool: () => ended.promise })
  await click('skill-try')
  await fill('days', '3')
  await click('try-submit')
  const calls = [byHand({ id: 5, status: 'cancelled' }), byHand({ id: 6, name: 'other', status: 'running' }), byHand({ status: 'awaiting_approval' })]
  await emit(...calls.map((call) => ({ type: 'call_changed' as const, call })))
  expect(all('approve-chat')).toEqual([])
  await click('approve-once')
  await ended.release(byHand({ result: '7.1' }))
  expect(texts('call-result')).toEqual(['7.1'])
  await click('try-cancel')
  expect([sent('call_tool'), sent('decide'), sent('cancel_job')]).toMatchObject([[{ name: 'rate', arguments: { days: 3 } }], [{ call_id: 7 }], []])
})

it('stops a script that is still running when its dialog closes', async () => {
  const { sent } = await open(SCRIPT, { call_tool: () => held<ToolCall>().promise })
  await click('skill-try')
  await click('try-submit')
  await click('try-cancel')
  expect(sent('cancel_job')).toHaveLength(1)
  expect(sent('call_tool')).toMatchObject(sent('cancel_job'))
})

it('leads from the switch to missing settings, and leaves an empty password out', async () => {
  const settings = { properties: { city: { type: 'string' }, key: { type: 'string', format: 'password' } }, required: ['city', 'key'] }
  const { sent } = await open({ settings, needs_settings: true }, { get_skill_settings: () => ({ city: '上海' }) })
  expect(find('skill-needs-settings').exists()).toBe(true)
  await click('skill-switch')
  expect(sent('switch_skill')).toEqual([])
  await click('skill-settings-form-submit')
  expect([sent('save_skill_settings'), sent('switch_skill')]).toEqual([[{ id: 'weekly', values: { city: '上海' } }], [{ id: 'weekly', enabled: true }]])
})

it.each([['own', ['Remove']], ['edited', ['Restore the original']], ['shipped', []]] as const)('offers the right removal for a skill that is %s', async (origin, labels) => {
  const { sent } = await open({ origin })
  await click('skill-menu')
  expect(texts('skill-remove')).toEqual(labels)
  if (origin === 'shipped') return
  await click('skill-remove')
  await click('confirm-submit')
  expect(sent('remove_skill')).toEqual([{ id: 'weekly' }])
})

it('exports a skill, and says where it went', async () => {
  const { native, sent } = await open({}, { export_skill: () => '/usb/weekly' })
  native.mockResolvedValueOnce(null).mockResolvedValueOnce('/usb')
  for (const item of ['skill-export-zip', 'skill-export-folder']) {
    await click('skill-menu')
    await click(item)
  }
  expect(native.mock.calls.flat()).toEqual([{ action: 'pick_export_file', name: 'weekly.zip' }, { action: 'pick_folder' }])
  expect(sent('export_skill')).toEqual([{ id: 'weekly', path: '/usb' }])
  expect(document.body.textContent).toContain('Saved to /usb/weekly')
})

it('checks a new skill as it is typed, and saves it even with mistakes', async () => {
  const { sent } = await open({}, {
    draft_skill: () => draft({ is_new: true }),
    check_skill: ({ draft }) => (draft.id === 'weekly' ? Promise.reject(fault('name_taken')) : skill({ errors: [fault('bad_skill')] })),
  })
  await click('skill-new')
  await click('new-skill-kind-routine')
  await find('new-skill-title').setValue('Weekly')
  await find('new-skill-description').setValue('Sums up')
  await click('new-skill-submit')
  expect([sent('draft_skill'), texts('skill-check-fault')]).toEqual([[{ kind: 'routine', title: 'Weekly', description: 'Sums up' }], ['Cause: name_taken']])

  await click('skill-file-steps.yaml')
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  await find('skill-id').setValue('weekly-2')
  await find('skill-text').setValue('steps: [')
  vi.advanceTimersByTime(1000).useRealTimers()
  await settle()
  expect([sent('check_skill').length, texts('skill-check-fault')]).toEqual([2, ['Cause: bad_skill']])
  await click('skill-editor-submit')
  expect(sent('save_skill')).toMatchObject([{ draft: { id: 'weekly-2', is_new: true, files: [{ text: 'Sum it up.' }, { text: 'steps: [' }] } }])
  expect(all('skill-editor')).toEqual([])
})

it('asks before changes are lost, however the editor is left', async () => {
  await open()
  await click('skill-edit')
  expect([find('skill-fine').exists(), find('skill-id').exists()]).toEqual([true, false])
  await find('skill-text').setValue('Changed')
  await press({ key: 'n', ctrlKey: true }, 'skill-text')
  await click('confirm-cancel')
  expect([location.hash, find('skill-text').element.value]).toEqual(['#/skills', 'Changed'])
  await click('skill-editor-cancel')
  await click('confirm-submit')
  expect([all('skill-editor'), all('confirm')]).toEqual([[], []])
})

it.each([['skill-import-submit', true], ['skill-import-off', false]])('shows what a skill can run before %s', async (button, enabled) => {
  const previews = [{ skill: skill({ ...SCRIPT, programs: ['bin/tool.exe'], tools: ['read_file'] }), replaces: true }, { skill: skill({ id: 'b' }), replaces: false }]
  const { native, sent } = await open({}, { preview_skills: () => previews })
  native.mockResolvedValue('/usb/skills.zip')
  await click('skill-import-zip')
  expect(['preview-scripts', 'preview-programs', 'preview-tools'].flatMap(texts)).toEqual(['rate: rate.py', 'bin/tool.exe', 'read_file', 'Any tool, with the usual approvals'])
  expect([all('preview-replaces').length, sent('import_skills')]).toEqual([1, []])
  await click(button)
  expect(sent('import_skills')).toEqual([{ path: '/usb/skills.zip', enabled }])
})
