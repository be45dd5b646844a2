import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { ENTER, Window } from '../driver/window.js'
import { built } from '../setup/shell.js'

const call = (name, values = {}) => [{ call: [name, values] }]
const say = (text) => [{ say: text }]
const NO_CALLS = say('{"tool_calls": []}')
const SUM = call('calculate', { expression: '6*7' })

/** Each has its cause, what its evidence must show, and the model's replies. */
const PLANTED = [
  ['crowded_out', /The request was/, call('read_file', { path: 'pump.txt' }), say('What would you like me to do?')],
  ['asked_for_task', /like me to do/, say('What would you like me to do?')],
  ['only_talked', /check the rota/, say("I'll check the rota."), NO_CALLS],
  ['missing_tool', /send_fax/, call('send_fax'), say('Sorry.')],
  ['looped', /6\*7/, SUM, SUM, SUM],
  ['malformed', /name calculate/, [{ hold: '<tool_call>{name calculate ]]</tool_call>' }], say('?')],
  ['bad_arguments', /expression/, call('calculate', { sum: 1 }), NO_CALLS, say('Sorry.')],
  ['placeholder', /path\/to/, call('read_file', { path: 'path/to/file.txt' }), say('Sorry.')],
  ['tool_error', /no such ticket/, call('crm__fail'), say('Sorry.')],
  ['tool_time_out', /1 seconds/, call('crm__hang'), say('Sorry.')],
  ['denied', /remember/, call('remember', { note: 'x' }), say('Sorry.')],
  ['dead_server', /无法连接到网络/, call('erp__echo'), say('Sorry.')],
  ['out_of_memory', /system memory/, [{ refuse: [500, 'model requires more system memory'] }]],
  ['cut_off', /The rota/, [...say('The rota'), 'limit']],
]
const DECISIONS = { tool_error: 'approve-once', tool_time_out: 'approve-once', denied: 'approve-deny' }

async function open(t, language) {
  const pc = new Pc(t, { LANGUAGE: language })
  const model = await pc.scriptedModel()
  const server = (manner) => ({ command: built('puppet'), args: ['mcp', manner], env: { CRM_TOKEN: 'tok-51f0c2' }, timeout: 1 })
  pc.write('data/mcp.json', JSON.stringify({ mcpServers: { crm: server('plain'), erp: server('broken') } }))
  pc.write('work/pump.txt', 'The pump ran all night without any trouble.\n'.repeat(3000))
  const replies = async (...all) => {
    for (const steps of all) await model.reply(...steps)
  }
  return { pc, replies, window: await Window.open(pc) }
}

for (const language of ['en', 'zh_CN']) {
  test(`each planted fault is one click from its cause, and a rerun confirms its fix (${language})`, async (t) => {
    const { replies, window } = await open(t, language)
    for (const [cause, evidence, ...script] of PLANTED) {
      await replies(...script)
      await window.click('new-chat')
      await window.say('Who is down on the rota tonight')
      if (DECISIONS[cause]) await window.click(DECISIONS[cause])
      await window.see(`diagnosis[data-cause=${cause}]`)
      if (cause === 'tool_error') await window.shot(`fault-in-chat-${language}`)
      await window.click('see-why')
      await window.see(`diagnosis-card[data-cause=${cause}] evidence`, evidence)
      await window.shot(`fault-${cause}-${language}`)

      await replies(call('Calculate', { expresion: '6*7' }), say('It is 42.'))
      await window.click('rerun')
      await window.type('rerun-instructions', 'Work it out.')
      await window.click('start-rerun')
      await window.see('side[data-side=rerun][data-status=done] side-fine')
      await window.see(`side[data-side=original][data-cause=${cause}]`)
    }
    await window.shot(`compare-${language}`)
    await window.click('open-rerun')
    await window.click('span[data-stage=writing]')
    await window.see('repair', /expresion/)
    await window.run(`() => document.querySelector('[data-test=repair]').scrollIntoView({ block: 'center' })`)
    await window.shot(`repairs-${language}`)

    await window.click('nav-monitor')
    await window.click('view-turns')
    await window.shot(`turns-${language}`)
    await window.click('view-overview')
    await window.see('tally[data-name=crm]')
    await window.shot(`overview-${language}`)
  })

  test(`a call is mended by hand, a turn becomes a check, and the PC is checked (${language})`, async (t) => {
    const { pc, replies, window } = await open(t, language)
    await replies(call('calculate', { expression: '6*' }), say('Sorry.'))
    await window.say('Six sevens?')
    await window.click('see-why')
    await window.click('rerun-call')
    await window.type('trial field[data-name=expression]', '7')
    await window.click('trial-submit')
    await window.see('trial', /42/)
    await window.shot(`call-again-${language}`)
    await window.click('trial-cancel')

    await replies(call('crm__echo', { text: '1250' }), say('It is 1,250.'))
    await window.click('new-chat')
    await window.type('composer', `What is owed?${ENTER}`)
    await window.click('approve-once')
    await window.click('turn[data-status=done] inspect')
    await window.click('span[data-stage=tool]')
    await window.see('mcp-message', /./)
    await window.shot(`mcp-call-${language}`)
    const folder = pc.temporary()
    await window.click('export')
    await window.click('export-as[data-form=open_telemetry]')
    await window.saveAs(`${folder}/turn.json`)
    assert.match(readFileSync(`${folder}/turn.json`, 'utf8'), /execute_tool crm__echo/)
    await window.click('support')
    await window.see('support-file[data-name="turn.json"]')
    await window.shot(`support-${language}`)
    await window.click('support-form-submit')
    await window.saveAs(`${folder}/support.zip`)

    await window.click('save-check')
    await window.see('check-words', /1250/)
    await window.click('check-form-submit')
    await window.click('nav-monitor')
    await window.click('view-checks')
    await replies(call('crm__echo', { text: '1250' }), say('It is 1250.'))
    await window.click('run-checks')
    await window.see('check[data-outcome=passed]')
    await replies(say('It is 900.'))
    await window.click('run-checks')
    await window.see('check-problem', /1250/)
    await window.shot(`checks-${language}`)

    await window.click('view-checkup')
    await window.click('test-model')
    await window.see('checkup-section[data-id=test] finding')
    await window.see('checkup-section[data-id=servers]', /无法连接到网络/)
    await window.shot(`checkup-${language}`)
  })
}
