import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'

import { Pc, until } from '../driver/pc.js'
import { ENTER, Window } from '../driver/window.js'

const COSTS = '运费（单位：万元）\n仓库,月份,运费\n北京,2026-01-05,12.1\n上海,2026-01-09,30.2\n广州,2026-02-11,8\n北京,2026-03-02,0.2\n合计,,50.5\n'

async function open(t) {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  return { pc, model, window: await Window.open(pc) }
}

test('a dropped table gives a figure with its working and rows, and a chart that can be saved', async (t) => {
  const { pc, model, window } = await open(t)
  pc.write('桌面/运费.csv', COSTS)
  await window.drop(pc.path('桌面/运费.csv'))
  const query = (more) => ({ call: ['query_table', { path: '运费.csv', operation: 'sum', ...more }] })
  await model.reply(query({ where: '仓库 = 北京' }), query({ group_by: '仓库' }))
  await model.reply({ say: '北京共 12.3 万元。' })
  await window.say('北京的运费是多少？各仓库呢？')
  await window.see('query-figure', /12\.3\s*万元/)
  await window.see('query-chart[data-kind=bar]')
  await window.see('turn[data-status=done]')
  await window.shot('query')

  // Typed through the X server, which is dependable only for ASCII.
  const folder = pc.temporary()
  await window.click('save-chart')
  await window.saveAs(path.join(folder, 'chart.png'))
  assert.equal(readFileSync(path.join(folder, 'chart.png')).toString('latin1', 1, 4), 'PNG')

  await window.click('rows-left-out')
  await window.see('rows-dialog', /合计 \| 50\.5/)
  await window.shot('rows')
})

test('a change shows what it will do, and is undone after a restart', async (t) => {
  const { pc, model, window } = await open(t)
  pc.write('work/待办.txt', '买纸\n订会议室\n')
  await model.reply({ call: ['edit_file', { path: '待办.txt', find: '买纸', replace: '买墨盒' }] })
  await window.type('composer', 'Change @待')
  await window.see('mention', /待办\.txt/)
  await window.type('composer', ENTER)
  await window.see('attachment', /待办\.txt/)
  await window.say('please')
  await window.see('change', /买墨盒/)
  await window.shot('change')
  await window.click('approve-once')
  await window.see('turn[data-status=done] saved')
  assert.equal(pc.read('work/待办.txt'), '买墨盒\n订会议室\n')
  await window.kill()

  const again = await Window.open(pc)
  await again.click('session-link')
  await again.click('saved-undo')
  await again.see('saved[data-undone=true]')
  assert.equal(pc.read('work/待办.txt'), '买纸\n订会议室\n')
})

test('a pasted file is searched, and a click opens the source', async (t) => {
  const { pc, model, window } = await open(t)
  await window.see('composer')
  await window.run(`() => {
    const clipboardData = new DataTransfer()
    clipboardData.items.add(new File(['# Leave\\nTen days.\\n# Travel\\nTake the train.\\n'], 'rules.md'))
    document.querySelector('[data-test=composer]').dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  }`)
  await window.see('attachment', /rules\.md/)
  assert.ok(existsSync(pc.path('work/Attachments/rules.md')))
  await model.reply({ call: ['search_files', { query: 'trains' }] })
  await window.say('How do I travel?')
  await window.click('turn[data-status=done] source')
  await window.see('passage-text', /Take the train/)
  await window.shot('passage')
})

test('a note is approved in the chat and deleted on its page', async (t) => {
  const { model, window } = await open(t)
  await model.reply({ call: ['remember', { note: 'Reports go to Ms Wang' }] })
  await window.say('Remember that reports go to Ms Wang')
  await window.click('approve-once')
  await window.click('nav-notes')
  await window.see('note', /Ms Wang/)
  await window.shot('notes')
  await window.click('note-delete')
  await until('it is gone', async () => (await window.texts('note')).length === 0)
})
