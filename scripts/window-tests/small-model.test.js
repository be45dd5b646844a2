import assert from 'node:assert/strict'
import { test } from 'node:test'

import { freePort, Pc } from '../driver/pc.js'
import { Window } from '../driver/window.js'

const REQUESTS = [
  ['en', 'Add up the fuel and save it as sum.txt', /Plan:[^]*vans\.csv[^]*Save sum\.txt/],
  ['zh_CN', '把油费加起来，存到 sum.txt', /步骤：[^]*vans\.csv[^]*保存 sum\.txt/],
]

for (const [language, request, plan] of REQUESTS) {
  test(`a guided request shows its steps, and the gateway can be switched on (${language})`, async (t) => {
    const [pc, port] = [new Pc(t, { LANGUAGE: language }), await freePort()]
    const model = await pc.scriptedModel()
    pc.write('data/settings.toml', `help = "guided"\ngateway_port = ${port}`)
    pc.write('work/vans.csv', 'Van,Fuel\nA,12\nB,30\n')
    await model.reply({ say: '"ask"' })
    await model.reply({ say: '"SELECT SUM(fuel) FROM t"' })
    const window = await Window.open(pc)
    await window.say(request)
    await window.see('turn[data-status=done]', plan)
    assert.match(pc.read('work/sum.txt'), /42/)
    await window.run('() => document.querySelector("[data-test=turn]").scrollIntoView()')
    await window.shot(`plan-${language}`)

    await window.click('nav-settings')
    await window.click('gateway-switch')
    await window.see('gateway-address', new RegExp(`:${port}`))
    assert.deepEqual(await (await fetch(`http://127.0.0.1:${port}/health`)).json(), { status: 'ok' })
    await window.shot(`gateway-${language}`)
  })
}
