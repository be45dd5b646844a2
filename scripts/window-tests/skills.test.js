import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { test } from 'node:test'

import { Pc, until } from '../driver/pc.js'
import { tickets } from '../driver/tickets.js'
import { ENTER, Window } from '../driver/window.js'

const USERS = [
  { language: 'en', request: "make this week's ticket report", sheet: tickets('No,Opened,Status,Owner,Closed', ['Closed', 'Open']), mean: /5 hours/, title: 'Visitor bay' },
  { language: 'zh_CN', request: '生成本周工单报告', sheet: tickets('编号,创建时间,状态,负责人,完成时间', ['已完成', '处理中']), mean: /5 小时/, title: '访客车位' },
]

for (const { language, request, sheet, mean, title } of USERS) {
  test(`a routine runs by its trigger, its slash and its button, and a chat becomes one (${language})`, async (t) => {
    const pc = new Pc(t, { LANGUAGE: language })
    const model = await pc.scriptedModel()
    pc.write('work/tickets.csv', sheet)
    const window = await Window.open(pc)
    await window.say(request)
    await window.see('turn[data-status=done] answer', mean)
    await window.shot(`ticket-report-${language}`)

    await window.click('new-chat')
    await window.type('composer', '/')
    await window.see('command', /compare-sheets/)
    await window.shot(`slash-${language}`)
    await window.type('composer', `comp${ENTER}`)
    await window.see('composer', /^\/compare-sheets $/)
    await window.type('composer', ENTER)
    await window.see('offer', /tickets\.csv/)
    await window.shot(`offer-${language}`)

    await window.click('new-chat')
    await model.reply({ call: ['query_table', { path: 'tickets.csv', operation: 'count' }] })
    await window.say('Count them')
    await window.click('save-routine')
    await window.see('skill-fine')
    await window.shot(`save-routine-${language}`)
    await window.click('skill-editor-submit')
    pc.write('work/tickets.csv', 'No\nA\nB\n')
    await window.click('skill[data-id=count-them] skill-run')
    await window.see('turn[data-status=done] answer', /count\s+2/)
  })

  test(`a skill is made, checked, tried, exported and imported without touching a file (${language})`, async (t) => {
    const pc = new Pc(t, { LANGUAGE: language })
    await pc.scriptedModel()
    const window = await Window.open(pc)
    await window.click('nav-skills')
    await window.see('skill[data-id=weather]')
    await window.shot(`skills-${language}`)
    await window.click('skill-new')
    await window.type('new-skill-title', title)
    await window.type('new-skill-description', title)
    await window.shot(`skill-new-${language}`)
    await window.click('new-skill-submit')
    await window.see('skill-fine')
    await window.click('skill-editor-submit')
    await window.gone('skill-editor')

    await window.click('skill-new')
    await window.click('new-skill-kind-script')
    await window.type('new-skill-title', 'tally')
    await window.type('new-skill-description', 'Counts letters')
    await window.click('new-skill-submit')
    await window.type('skill-text', '[')
    await window.see('skill-editor', /script\.yaml.* \d+/)
    await window.shot(`skill-editor-${language}`)
    await window.type('skill-text', '\uE003')
    await window.see('skill-fine')
    await window.click('skill-editor-submit')
    await window.click('skill[data-id=tally] skill-try')
    await window.type('field[data-name=text]', '你好')
    await window.click('try-submit')
    await window.click('approve-once')
    await window.see('call-result', /"characters":2/)
    await window.shot(`skill-try-${language}`)
    await window.click('try-cancel')

    const zip = `${pc.temporary()}/tally.zip`
    await window.click('skill[data-id=tally] skill-menu')
    await window.click('skill-export-zip')
    await window.saveAs(zip)
    await window.click('skill[data-id=tally] skill-menu')
    await window.click('skill-remove')
    await window.click('confirm-submit')
    await window.gone('skill[data-id=tally]')
    await window.click('skill-import-zip')
    await window.pick(zip)
    await window.see('skill-preview', /script\.py/)
    await window.shot(`skill-import-${language}`)
    await window.click('skill-import-submit')
    await until('it is back', () => existsSync(pc.path('data/skills/tally/script.py')))

    await window.click('new-chat')
    await window.say(title)
    await window.see('turn[data-status=done] turn-skill', new RegExp(title))
    assert.ok((await pc.json(['tools', '--json'])).some(({ name }) => name === 'tally'))
  })
}
