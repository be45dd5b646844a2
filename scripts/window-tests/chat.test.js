import assert from 'node:assert/strict'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { ENTER, Window } from '../driver/window.js'

async function open(t) {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  return { pc, model, window: await Window.open(pc) }
}

test('an answer streams in after its tool call, and both outlast a hard kill', async (t) => {
  const { pc, model, window } = await open(t)
  await window.see('suggestion')
  await window.shot('empty-chat')
  await model.reply({ think: 'Multiply them.' }, { call: ['calculate', { expression: '125 * 48' }] })
  await model.reply({ say: '一共是 ' }, 'gate', { say: '**6,000** 元。\n\n| 数量 | 单价 |\n|--:|--:|\n| 125 | 48 |\n\n```\n=A2*B2\n```' })
  await window.say('125 件，每件 48 元，一共多少？')
  await window.see('answer', /^一共是\s*$/)
  await window.see('stop')
  await model.release()
  await window.see('turn[data-status=done] answer', /6,000 元/)
  await window.shot('chat')
  await window.click('nav-monitor')
  await window.see('call-row[data-tool=calculate][data-status=done]', /6000/)
  await window.click('call-toggle')
  await window.click('jump')

  await model.reply('gate')
  await window.say('And with tax?')
  await window.see('phase[data-phase=reading]')
  await window.kill()

  const again = await Window.open(pc)
  await again.click('session-link')
  await again.see('turn[data-status=interrupted] user-message', /And with tax\?/)
  await again.click('tool-toggle')
  await again.see('call-result', /6000/)
  await again.click('retry')
  await again.see('answer', /Unscripted/)
  await again.click('nav-monitor')
  await again.click('call-toggle')
  await again.see('call-arguments', /125 \* 48/)
  await again.shot('monitor')
})

test('approval, Stop and edit-and-resend work in place', async (t) => {
  const { pc, model, window } = await open(t)
  pc.write('work/plan.txt', 'old')
  await model.reply({ call: ['write_file', { path: 'plan.txt', content: 'new' }] })
  await model.reply({ say: 'Half a' }, 'gate')
  await window.say('Replace the plan')
  await window.see('approval', /plan\.txt/)
  await window.shot('approval')
  assert.equal(pc.read('work/plan.txt'), 'old')
  await window.click('approve-once')
  await window.see('answer', /Half a/)
  assert.equal(pc.read('work/plan.txt'), 'new')

  await window.click('stop')
  await window.see('turn[data-status=cancelled] answer', /Half a/)
  await window.click('edit')
  await window.type('edit-field', ', please')
  await window.click('edit-send')
  await window.see('turn[data-status=done]')
  assert.deepEqual((await model.requests()).at(-1).messages.slice(1), [{ role: 'user', content: 'Replace the plan, please' }])
})

test('Enter sends nothing while an input method is composing', async (t) => {
  const { model, window } = await open(t)
  await window.type('composer', 'hetong')
  await window.run(`() => {
    for (const sign of [{ isComposing: true }, { keyCode: 229 }])
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true, ...sign }))
  }`)
  await window.type('composer', '合同' + ENTER)
  await window.see('turn[data-status=done]')
  assert.deepEqual((await model.requests()).map((request) => request.messages.at(-1).content), ['hetong合同'])
})

test("a model's text cannot run script or load anything, and the page has no other powers", async (t) => {
  const { model, window } = await open(t)
  await model.reply({ say: `<img src=x onerror="document.title='ran'"> ![chart](${model.address}/chat.png)` })
  await window.say('Show me')
  await window.see('turn[data-status=done] answer', /<img src=x/)
  const refusals = await window.run(
    `async (address) => {
      const image = Object.assign(new Image(), { src: address + '/chat.png' })
      const invoke = window.__TAURI_INTERNALS__.invoke
      const tries = [fetch(address + '/chat', { mode: 'no-cors' }), image.decode(), invoke('plugin:shell|open', { path: address }),
        invoke('plugin:event|emit', { event: 'engine' }), invoke('native', { request: { action: 'open_link', url: 'file:///nothing' } })]
      const outcomes = await Promise.allSettled(tries)
      location.href = address + '/chat'
      return outcomes.map((outcome) => outcome.status)
    }`,
    model.address,
  )
  assert.deepEqual(refusals, Array(5).fill('rejected'))
  await window.say('Still here?')
  await window.see('answer', /Unscripted/)
  assert.equal((await model.requests()).length, 2)
  assert.notEqual(await window.run('() => document.title'), 'ran')
})

test('a long chat opens at its end, pages back, and takes typing while it streams', async (t) => {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  const { session } = await pc.json(['ask', 'Message 0', '--json'])
  for (let number = 1; number < 55; number++) await pc.cli(['ask', `Message ${number}`, '--session', session])
  const window = await Window.open(pc)
  await window.click('session-link')
  await window.see('user-message', /Message 54/)
  await window.shot('long-chat')
  const isInView = `(index) => {
    const { top } = [...document.querySelectorAll('[data-test=user-message]')].at(index).getBoundingClientRect()
    return top > 0 && top < innerHeight
  }`
  assert.deepEqual([await window.run(isInView, 0), await window.run(isInView, -1)], [false, true])
  await window.click('earlier')
  await window.see('user-message', /Message 0/)

  await model.reply(...Array(100).fill([{ say: 'word ' }, { pause: 10 }]).flat(), 'gate')
  await window.say('More')
  await window.see('answer', /word/)
  await window.type('composer', 'my next question')
  await model.release()
  await window.gone('stop')
  assert.deepEqual(await window.texts('composer'), ['my next question'])
})

test('chats are renamed, found, and deleted with Undo', async (t) => {
  const { pc, model, window } = await open(t)
  await model.reply({ say: '本季度合同金额统计' })
  await window.say('First')
  await window.see('turn[data-status=done]')
  await window.click('session-menu')
  await window.click('session-rename')
  await window.type('session-name', '季度' + ENTER)
  await window.see('session-title', /季度/)
  await window.click('new-chat')
  await window.say('Second')
  await window.see('session-title', /Second/)

  await window.type('session-search', '合同')
  await window.see('session-snippet', /合同金额/)
  assert.equal((await window.texts('session')).length, 1)
  await window.click('session-menu')
  await window.click('session-delete')
  await window.gone('session')
  await window.click('undo')
  await window.see('session-title', /季度/)
  assert.equal((await pc.json(['sessions', '--json'])).length, 2)
})
