import assert from 'node:assert/strict'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { Window } from '../driver/window.js'

const PATIENCE = 900
const SPEC = `# Visitor passes
Reception has kept a paper book of visitors since the site opened. It is often unreadable.
The system shall print a pass for each visitor. Hosts need to be told when their visitor arrives.
# Qualities
A pass must print within five seconds. The old printer was bought in 2015.`
const LEASES = {
  'north.txt': '租赁合同\n出租方：华光置业有限公司\n本合同于2026年3月8日签订。\n年租金为人民币86,000元。',
  'south.txt': '仓库租赁合同\n签订日期：2026年5月20日\n甲方（出租方）为远航物流有限公司，年租金120,000元。',
}

test('the document worker, on a real model', async (t) => {
  const pc = new Pc(t, { DESKHAND_OLLAMA: process.env.DESKHAND_TEST_OLLAMA })
  assert.ok((await pc.cli(['models', 'import', process.env.DESKHAND_TEST_GGUF])).ok)
  pc.write('work/passes.md', SPEC)
  for (const [name, text] of Object.entries(LEASES)) pc.write(`work/租约/${name}`, text)
  const window = await Window.open(pc)
  const ask = async (text) => {
    await window.click('new-chat')
    await window.say(text)
    await window.see('turn[data-status=done]', /^/, PATIENCE)
    const answer = (await window.texts('answer')).at(-1)
    t.diagnostic(answer)
    return answer
  }

  await t.test('lists the requirements in the window, and only those', async () => {
    const answer = await ask('Please extract the requirements from passes.md')
    await window.shot('real-requirements')
    for (const part of [/print a pass/, /Hosts need/, /Non-functional\s+A pass must/]) assert.match(answer, part)
    assert.doesNotMatch(answer, /paper book|unreadable|old printer/)
  })

  await t.test('writes test cases and items for one of them', async () => {
    const call = (tool) => pc.json(['call', tool, '{"path": "passes.md", "requirement_ids": ["R3"]}'])
    const [cases, items] = [await call('generate_test_cases'), await call('decompose_requirements')]
    t.diagnostic(JSON.stringify([cases, items]))
    assert.deepEqual([cases.complete, cases.test_cases.length, items.complete, items.items[0].requirement], [true, 3, true, 'R3'])
  })

  await t.test('collects facts from a folder into a sheet', async () => {
    const answer = await ask('把租约文件夹里每份合同的出租方、签订日期和年租金整理成一张表')
    await window.shot('real-fields')
    for (const part of [/华光置业.*2026年3月8日.*86,?000/s, /远航物流.*2026年5月20日.*120,?000/s]) assert.match(answer, part)
  })
})
