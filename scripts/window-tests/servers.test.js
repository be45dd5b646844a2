import assert from 'node:assert/strict'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { ENTER, Window } from '../driver/window.js'
import { built, root, run } from '../setup/shell.js'

const EVERYTHING = `${root}/node_modules/@modelcontextprotocol/server-everything/dist/index.js`

for (const language of ['en', 'zh_CN']) {
  test(`servers are added by form, import and bundle, and used in a chat (${language})`, async (t) => {
    const pc = new Pc(t, { LANGUAGE: language })
    const model = await pc.scriptedModel()
    const crm = { command: built('puppet'), args: ['mcp'], env: { CRM_TOKEN: 'tok-51f0c2' } }
    pc.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { crm } }))
    const window = await Window.open(pc)
    await window.click('nav-servers')
    await window.click('server-add')
    await window.type('server-name', 'demo')
    await window.type('server-command', 'node')
    await window.type('server-args', EVERYTHING)
    await window.shot(`server-form-${language}`)
    await window.click('server-form-submit')
    await window.see('mcp-server[data-name=demo][data-state=ready]')

    await window.click('server-add-import')
    await window.see('found-server', /crm/)
    await window.shot(`server-import-${language}`)
    await window.click('found-review')
    await window.click('server-form-submit')
    await window.see('mcp-server[data-name=crm][data-state=ready]')
    assert.doesNotMatch(pc.read('data/mcp.json'), /51f0c2/)

    const settings = { token: { type: 'string', title: 'Token', sensitive: true, required: true } }
    const launch = { ...crm, env: { CRM_TOKEN: '${user_config.token}' } }
    pc.write('manifest.json', JSON.stringify({ name: 'erp', version: '1.0', author: { name: 'IT' }, server: { mcp_config: launch }, user_config: settings }))
    const bundle = `${pc.temporary()}/erp.mcpb`
    run(['python3', '-m', 'zipfile', '-c', bundle, pc.path('manifest.json')])
    await window.click('server-add-bundle')
    await window.pick(bundle)
    await window.type('field[data-name=token]', 'tok-77aa01')
    await window.shot(`server-bundle-${language}`)
    await window.click('bundle-submit')
    await window.see('mcp-server[data-name=erp][data-state=ready]')
    await window.click('mcp-server[data-name=demo] server-tools fold')
    await window.shot(`servers-${language}`)

    await window.click('new-chat')
    await window.click('attach-resource')
    await window.see('resource')
    await window.shot(`resources-${language}`)
    await window.click('resource')
    await window.see('attachment', /\.md/)
    await window.type('composer', `/demo:args${ENTER}`)
    await window.type('field[data-name=city]', 'Hull')
    await window.click('prompt-submit')
    await window.see('composer', /Hull/)
    await model.reply({ call: ['demo__trigger-elicitation-request', {}] })
    await model.reply({ call: ['demo__get-tiny-image', {}] })
    await window.type('composer', ENTER)
    await window.click('approve-once')
    await window.type('call-form field[data-name=name]', '王芳')
    await window.shot(`server-asks-${language}`)
    await window.click('form-send')
    await window.click('approve-once')
    await window.see('turn[data-status=done] picture')
    await window.shot(`server-picture-${language}`)
    assert.match(JSON.stringify(await model.requests()), /王芳/)
  })
}
