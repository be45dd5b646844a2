import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import { test } from 'node:test'

import { Pc, until } from '../driver/pc.js'
import { Window } from '../driver/window.js'
import { built } from '../setup/shell.js'

test('with no model, the welcome screen downloads one, with progress and Cancel', async (t) => {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  await model.setup({ models: [] })
  const window = await Window.open(pc)
  await window.see('welcome', /Qwen3 4B Instruct/)
  await window.shot('welcome')
  await model.reply('gate')
  await window.click('download')
  await window.see('job[data-stage=downloading]')
  await window.click('job-cancel')
  await window.gone('job')
  await window.click('download')
  await window.see('model-switcher', /qwen3/)
})

test('with no Ollama, the welcome screen says so and connects to a server', async (t) => {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  await model.setup({ key: 'sk-1' })
  Object.assign(pc.env, { DESKHAND_SERVER: '', DESKHAND_OLLAMA: pc.path('absent'), LANGUAGE: 'zh_CN' })
  const window = await Window.open(pc)
  await window.see('welcome-fault[data-code=ollama_missing]', /这台电脑上没有/)
  await window.click('way-connect')
  await window.type('server-address', `${model.address}/v1`)
  await window.click('connect')
  await window.see('job-fault[data-code=key_refused]')
  await window.shot('connect-zh')
  await window.type('server-key', 'sk-1')
  await window.click('connect')
  await window.say('你好')
  await window.see('answer', /Unscripted/)
})

test('a malformed settings file is explained, and mending it needs no restart', async (t) => {
  const pc = new Pc(t)
  await pc.scriptedModel()
  pc.write('data/settings.toml', '\ntheme = dark')
  const window = await Window.open(pc)
  await window.see('start-fault', /line 2/)
  pc.write('data/settings.toml', '')
  await window.click('try-again')
  await window.click('nav-settings')
  await window.click('theme-dark')
  await window.click('language-zh')
  await window.see('page-title', /设置/)
  await window.click('tool[data-tool=calculate] tool-switch')
  await until('it is saved', () => /disabled_tools = \["calculate"\]/.test(pc.read('data/settings.toml')))
  await window.shot('settings-zh-dark')
})

test('the pages show each service, and a hard kill leaves none running', async (t) => {
  const pc = new Pc(t, { DESKHAND_OLLAMA: built('puppet') })
  const server = (manner) => ({ command: built('puppet'), args: ['mcp', manner] })
  pc.write('data/mcp.json', JSON.stringify({ mcpServers: { crm: server('stubborn'), erp: server('broken') } }))
  const window = await Window.open(pc)
  await window.click('nav-monitor')
  await window.click('view-checkup')
  await window.see('model-server[data-state=ready]')
  await window.click('nav-servers')
  await window.see('mcp-server[data-name=crm][data-state=ready]')
  await window.see('mcp-server[data-name=erp][data-state=failed]')
  await window.shot('services')
  await window.click('nav-skills')
  pc.write('data/skills/leave/SKILL.md', '---\nname: leave\n---\n')
  await window.see('skill[data-id=leave]', /SKILL\.md.*line 1[^]*description: it is missing/)

  assert.equal(pc.processes(/puppet/).length, 4)
  await window.kill()
  await until('no child is left', () => pc.processes(/puppet/).length === 0)
})

test('there is one instance, and it notifies when an answer is ready in the background', async (t) => {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  const policy = '<policy context="default"><allow own="*"/><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/></policy>'
  pc.write('bus.conf', `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>${policy}</busconfig>`)
  pc.env.DBUS_SESSION_BUS_ADDRESS = await pc.start(['dbus-daemon', `--config-file=${pc.path('bus.conf')}`, '--print-address']).firstLine()
  const bus = pc.start(['dbus-monitor', '--session', 'member=Notify'])
  const window = await Window.open(pc)
  await model.reply({ call: ['write_file', { path: 'a.bat', content: '' }] })
  await window.say('Hello')
  await window.see('approval')
  await model.reply('gate', { say: 'Done' })
  await window.click('approve-deny')
  // Without a window manager, the focus follows the pointer.
  await pc.start(['xdotool', 'mousemove', '1279', '799']).exited
  await until('it has lost the focus', () => window.run('() => !document.hasFocus()'))
  await model.release()
  await until('a notification is sent', () => bus.lines.some((line) => line.includes('Your answer is ready')))
  assert.ok(!bus.lines.some((line) => line.includes('approval')))

  assert.deepEqual(await pc.start([built('deskhand-desktop')]).exited, [0, null])
  assert.equal(pc.processes(/deskhand-desktop $/).length, 1)
})

test('a bare PATH still finds the programs that users install', async (t) => {
  const pc = new Pc(t)
  mkdirSync(pc.path('.nvm/versions/node/v20.0.0/bin'), { recursive: true })
  symlinkSync(built('puppet'), pc.path('.nvm/versions/node/v20.0.0/bin/npx'))
  pc.write('data/mcp.json', JSON.stringify({ mcpServers: { crm: { command: 'npx', args: ['mcp'] } } }))
  assert.equal((await pc.cli(['call', 'crm__echo', '{"text": "found"}', '--yes'], { PATH: '' })).out, 'found\n')
})
