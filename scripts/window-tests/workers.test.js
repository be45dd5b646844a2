import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { Window } from '../driver/window.js'
import { root } from '../setup/shell.js'

const PICTURE = `${root}/icons/128x128.png`
const USERS = [
  { language: 'en', request: 'Extract the requirements from spec.md', spec: 'The yard opened in 1990.\nGuards shall log each van.' },
  { language: 'zh_CN', request: '提取 spec.md 中的需求', spec: '车场建于一九九零年。\n门卫须登记每辆货车。' },
]

for (const { language, request, spec } of USERS) {
  test(`workers read a document, a pasted picture, the clipboard and the screen (${language})`, async (t) => {
    const pc = new Pc(t, { LANGUAGE: language })
    const model = await pc.scriptedModel()
    pc.write('work/spec.md', spec)
    const window = await Window.open(pc)
    await model.reply({ say: '"1 background 2 feature"' })
    await window.say(request)
    await window.see('turn[data-status=done] answer', new RegExp(`R1.*${spec.split('\n')[1]}`, 's'))
    await window.shot(`requirements-${language}`)

    await window.click('new-chat')
    await window.copy(PICTURE)
    await window.paste()
    await window.see('thumbnail')
    await window.say('?')
    await window.see('turn[data-status=failed]', /qwen3-vl/)
    await window.shot(`no-vision-${language}`)

    await model.setup({ models: ['tiny', 'vision'], parameters: 2e9 })
    await window.click('new-chat')
    await window.drop(PICTURE)
    await model.reply({ say: '["Bay 14 is closed on Friday"]' })
    await model.reply({ say: 'Bay 14.' })
    await window.say('Which bay?')
    await window.see('turn[data-status=done] answer', /Bay 14/)
    await window.shot(`picture-${language}`)

    await window.click('new-chat')
    await window.say(language === 'en' ? 'Take a screenshot' : '帮我截个屏')
    await window.click('approve-once')
    await window.see('saved')
    const [shot] = readdirSync(pc.path('work/Screenshots'))
    assert.equal(readFileSync(pc.path(`work/Screenshots/${shot}`)).readUInt32BE(16), 1280)
    await model.reply({ say: 'A tick.' })
    const read = await pc.cli(['call', 'analyze_clipboard', '{"prompt": "What is it?"}', '--yes'])
    assert.equal(read.out, 'A tick.\n', read.err)
  })

  test(`a stronger model is chosen, reviews and delegates, and the chat says what it got (${language})`, async (t) => {
    const pc = new Pc(t, { LANGUAGE: language })
    const stronger = await pc.scriptedModel()
    const model = await pc.scriptedModel()
    await stronger.setup({ models: ['vast'] })
    const window = await Window.open(pc)
    await window.click('nav-settings')
    await window.see('vision-missing')
    await window.click('stronger-choose')
    await window.type('stronger-address', stronger.address)
    await window.click('stronger-list')
    await window.click('stronger-model')
    await window.click('stronger-model-option[data-model=vast]')
    await window.click('stronger-form-submit')
    await window.click('tier-l2')
    await window.shot(`tiers-${language}`)
    await window.click('clients fold')
    await window.see('client-text', /mcp_servers/)
    await window.run(`() => document.querySelector('[data-test=client-text]').scrollIntoView({ block: 'center' })`)
    await window.shot(`clients-${language}`)

    await window.click('new-chat')
    await model.reply({ say: 'On Monday.' })
    await stronger.reply({ say: '{"issues": ["No time is given"], "required_repairs": ["Add the time"]}' })
    await model.reply({ say: 'On Monday, at nine.' })
    await window.say('When do we open?')
    await window.see('turn[data-status=done] answer', /at nine/)
    await window.see('sent', /vast/)
    await window.shot(`reviewed-${language}`)

    await window.click('nav-settings')
    await window.click('tier-l3')
    await window.click('new-chat')
    await stronger.reply({ call: ['delegate', { task: 'Name the payer', text: 'Orla pays.', returns: { payer: 'quote' } }] })
    await model.reply({ say: '{"payer": "Orla"}' })
    await window.say('Who pays?')
    await window.click('turn[data-status=done] inspect')
    await window.click('span[data-nested=true]')
    await window.see('seen', /Orla pays/)
    await window.see('tier-tokens')
    await window.shot(`delegated-${language}`)
  })
}
