import { expect, it } from 'vitest'
import { fault, server, skill, status, text } from '@/testing/records'
import { all, click, fill, find, openWindow, press, settle, texts, type Script } from '@/testing/window'

const skills = [
  skill({ id: 'a', name: 'weekly-sales', title: text('Sales') }),
  skill(),
  skill({ id: 'b', name: 'off', enabled: false }),
  skill({ id: 'c', name: 'broken', errors: [fault('bad_skill')] }),
]
const prompts = [
  { name: 'triage', description: '', form: { properties: { id: { type: 'string' } }, required: ['id'] } },
  { name: 'digest', description: '', form: {} },
]

const open = (script: Script = {}) => openWindow('/chat', { get_status: () => status({ skills, mcp_servers: [server({ prompts })] }), ...script })
const typed = () => find('composer').element.value

async function listedFor(text: string) {
  await find('composer').setValue(text)
  await settle()
  return all('command').map((row) => row.attributes('data-key'))
}

it('lists what can be used after a slash at the very start, by name or title', async () => {
  const { sent } = await open()
  expect(await listedFor('/')).toEqual(['/weekly-sales', '/weekly', '/tickets:triage', '/tickets:digest'])
  expect(await listedFor('/周')).toEqual(['/weekly'])
  expect(await listedFor('/weekly for')).toEqual([])
  expect(sent('warm')).toEqual([])
  expect(await listedFor('and /')).toEqual([])
})

it.each(['/weekly', '、周报'])('completes %s to the skill, but not while an input method is composing', async (text) => {
  const { sent } = await open()
  await listedFor(text)
  expect(await press({ key: 'Enter', isComposing: true })).toBe(false)
  await press({ key: 'Enter' })
  expect([typed(), all('command'), sent('send')]).toEqual(['/weekly ', [], []])
})

it('asks for a prompt’s arguments, and puts its text in the composer', async () => {
  const { sent } = await open({ get_prompt: () => 'Look at ticket 7.' })
  await listedFor('/tri')
  await click('command')
  await fill('id', '7')
  await click('prompt-submit')
  expect(sent('get_prompt')).toEqual([{ server: 'tickets', name: 'triage', values: { id: '7' } }])
  expect([typed(), all('prompt')]).toEqual(['Look at ticket 7.', []])
})

it('fetches a prompt without arguments at once, and says why if that fails', async () => {
  let failures = 1
  await open({ get_prompt: () => (failures-- > 0 ? Promise.reject(fault('mcp_stopped')) : 'Sum up.') })
  await listedFor('/dig')
  await press({ key: 'Tab' })
  expect([typed(), texts('prompt-fault')]).toEqual(['/dig', ['Cause: mcp_stopped']])
  await click('prompt-submit')
  expect(typed()).toBe('Sum up.')
})
