import assert from 'node:assert/strict'
import { test } from 'node:test'

import { Pc, until } from '../driver/pc.js'
import { Window } from '../driver/window.js'
import { root } from '../setup/shell.js'

const MINUTES = 300
const figures = (text) => text.replace(/(?<=\d)[, ](?=\d{3})/g, '')

test('a real model, in the Ollama that Deskhand runs', async (t) => {
  const pc = new Pc(t, { DESKHAND_OLLAMA: process.env.DESKHAND_TEST_OLLAMA })
  const ask = async (text, ...options) => {
    const report = await pc.json(['ask', text, '--json', ...options])
    t.diagnostic(`${text.slice(0, 60)} → ${report.tool_calls.map((call) => call.name)} → ${report.answer}`)
    return report
  }

  await t.test('is imported from a file, with a template that has tools', async () => {
    assert.equal((await pc.json(['ask', 'Hello', '--json'])).error.code, 'no_model')
    const imported = await pc.cli(['models', 'import', process.env.DESKHAND_TEST_GGUF])
    assert.ok(imported.ok, imported.err)
    assert.deepEqual(pc.processes(/ollama/), [])
  })

  await t.test('calls the calculator in the window, and the trace outlasts a hard kill', async () => {
    const window = await Window.open(pc)
    await window.click('new-chat')
    await window.say('What is 7319 * 482?')
    await window.see('phase[data-phase=reading]', /^/, MINUTES)
    await window.shot('real-reading')
    await window.see('turn[data-status=running] answer', /\w/, MINUTES)
    assert.match(figures(await window.see('turn[data-status=done] answer', /\d/, MINUTES)), /3527758/)
    await window.shot('real-answer')
    assert.equal(pc.processes(/ollama (serve|runner)|llama-server/).length, 2)
    await window.kill()
    await until('Ollama and its runner are gone', () => pc.processes(/llama/).length === 0)

    const again = await Window.open(pc)
    await again.click('nav-monitor')
    await again.see('call-row[data-tool=calculate][data-status=done]', /3527758/)
    await again.click('call-toggle')
    await again.click('jump')
    assert.match(figures(await again.see('answer', /\d/)), /3527758/)
  })

  // The window stays open, so the commands below borrow its Ollama.
  await t.test('reads a GBK file, and answers a follow-up', async () => {
    pc.write('work/room.txt', Buffer.from('bbe1d2e9cad2a3ba422d343137', 'hex'))
    const first = await ask('room.txt 里写的是哪个会议室？')
    assert.match(first.answer, /B-417/)
    const second = await ask('Save that room number to the file booking.txt', '--session', first.session)
    assert.equal(second.status, 'done')
    assert.match(pc.read('work/booking.txt'), /B-417/)
  })

  await t.test('refuses a request that does not fit, where Ollama would have cut it', async () => {
    const report = await ask(`The code word is heron. ${'鑫淼犇'.repeat(3500)} What is the code word?`)
    assert.equal(report.error.code, 'context_overflow')
    assert.equal((await pc.json(['trace', report.session])).model_requests.length, 1)
  })

  await t.test('finishes a turn during which Ollama is killed', async () => {
    const asking = ask('What is 18.5 percent of 6400?')
    await until('the model is asked', async () => {
      const [{ id, title }] = await pc.json(['sessions', '--json'])
      return title.includes('6400') && (await pc.json(['trace', id])).model_requests.length > 0
    })
    const before = pc.processes(/llama/)
    process.kill(pc.processes(/ollama serve/)[0], 'SIGKILL')
    assert.match(figures((await asking).answer), /1184/)
    assert.deepEqual(pc.processes(/llama/).filter((id) => before.includes(id)), [])
  })

  await t.test('uses a script skill and an official MCP server', async () => {
    pc.write('data/skills/stock/stock.yaml', 'name: stock_level\ndescription: How many of an item are in the warehouse.\ninput_schema:\n  item: string\n')
    pc.write('data/skills/stock/stock.py', 'def stock_level(item):\n    return {"item": item, "in_stock": 731}\n')
    assert.match((await ask('How many staplers are in the warehouse?', '--yes')).answer, /731/)

    const args = [`${root}/node_modules/@modelcontextprotocol/server-everything/dist/index.js`]
    pc.write('data/mcp.json', JSON.stringify({ mcpServers: { demo: { command: process.execPath, args } } }))
    const { tool_calls } = await ask('Use the echo tool on the message "quarter end".', '--yes')
    assert.deepEqual([tool_calls[0].name, tool_calls[0].result], ['demo__echo', 'Echo: quarter end'])
  })
})
