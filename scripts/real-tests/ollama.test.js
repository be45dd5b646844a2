import assert from 'node:assert/strict'
import { readdirSync, rmSync } from 'node:fs'
import { test } from 'node:test'

import { Pc, until } from '../driver/pc.js'
import { tickets } from '../driver/tickets.js'
import { Window } from '../driver/window.js'
import { root } from '../setup/shell.js'
import { makeFreight, makeReview } from './samples.js'

const PATIENCE = 600
const figures = (text) => text.replace(/(?<=\d)[, ](?=\d{3})/g, '')

test('a real model, in the Ollama that Deskhand runs', async (t) => {
  const pc = new Pc(t, { DESKHAND_OLLAMA: process.env.DESKHAND_TEST_OLLAMA })
  const ask = async (text, ...options) => {
    const report = await pc.json(['ask', text, '--json', ...options])
    t.diagnostic(`${text.slice(0, 60)} → ${report.tool_calls.map((call) => call.name)} → ${report.answer}`)
    return report
  }

  let again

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
    await window.see('phase[data-phase=reading]', /^/, PATIENCE)
    await window.shot('real-reading')
    assert.match(figures(await window.see('turn[data-status=done] answer', /\d/, PATIENCE)), /3527758/)
    await window.shot('real-answer')
    assert.equal(pc.processes(/ollama (serve|runner)|llama-server/).length, 2)
    await window.kill()
    await until('Ollama and its runner are gone', () => pc.processes(/llama/).length === 0)

    again = await Window.open(pc)
    await again.click('nav-monitor')
    await again.see('call-row[data-tool=calculate][data-status=done]', /3527758/)
    await again.click('call-toggle')
    await again.click('jump')
    assert.match(figures(await again.see('answer', /\d/)), /3527758/)
  })

  await t.test('summarises a dropped PDF, totals a dropped workbook, and drafts an email that is undone', async () => {
    const [review, freight] = [makeReview(pc), await makeFreight(pc)]
    await again.click('new-chat')
    await again.drop(review, freight)
    const turn = async (text, number) => {
      await again.say(text)
      await until('it has answered', async () => (await again.texts('turn[data-status=done]')).length === number, PATIENCE)
      const answer = (await again.texts('answer')).at(-1)
      t.diagnostic(`${text} → ${await again.texts('tool-label')} → ${answer}`)
      return answer
    }
    const summary = await turn('Summarise the PDF.', 1)
    await again.shot('real-summary')
    assert.match(summary, /forklift/i)
    assert.match(summary, /(p\.|page) ?3/i)
    assert.deepEqual((await again.texts('source')).map((source) => /p\. \d/.exec(source)?.[0]), ['p. 1', 'p. 2', 'p. 3'])

    assert.match(figures(await turn('How much did we pay Kestrel in total?', 2)), /7494\.95/)
    await again.see('working', /Carrier = .?Kestrel[^]*Rows used: 100[^]*total/)
    await again.shot('real-figure')

    await turn('Draft an email to jo@example.com with that figure.', 3)
    const drafts = () => readdirSync(pc.path('work')).filter((name) => name.endsWith('.eml'))
    assert.match(figures(pc.read(`work/${drafts()[0]}`)), /jo@example\.com[^]*7494\.95/)
    await again.shot('real-draft')
    await again.click('saved-undo')
    await again.see('saved[data-undone=true]')
    assert.deepEqual(drafts(), [])

    await again.click('new-chat')
    await again.drop(review, freight)
    await turn('Summarise this PDF, get what we paid Kestrel from the workbook, and draft an email with both.', 1)
    for (const part of [/48200/, /7494\.95/]) assert.match(figures(pc.read(`work/${drafts()[0]}`)), part)
  })

  await t.test('is rerun without its guide, beside the first turn', async () => {
    await again.click('new-chat')
    await again.say('What is 7319 * 482?')
    await again.see('turn[data-status=done] answer', /\d/, PATIENCE)
    await again.click('turn[data-status=done] inspect')
    await again.see('span[data-stage=writing]', /token/)
    await again.shot('real-waterfall')
    await again.click('rerun')
    await again.click('guided-off')
    await again.click('start-rerun')
    assert.match(figures(await again.see('side[data-side=rerun][data-status=done]', /^/, PATIENCE)), /3527758/)
    await again.shot('real-rerun')
  })

  await t.test('makes the same ticket report five times in each language', async () => {
    pc.write('work/tickets.csv', tickets('No,Opened,Status,Owner,Closed', ['Closed', 'Open']))
    for (const [request, mean] of [["make this week's ticket report", /5 hours/], ['生成本周工单报告', /5 小时/]]) {
      const made = new Set()
      for (let run = 0; run < 5; run++) {
        await again.click('new-chat')
        await again.say(request)
        await again.see('turn[data-status=done] answer', mean)
        made.add((await pc.cli(['read', pc.path(`work/reports/${readdirSync(pc.path('work/reports'))[0]}`)])).out)
        rmSync(pc.path('work/reports'), { recursive: true })
      }
      assert.equal(made.size, 1)
      assert.match([...made][0], mean)
    }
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
    const whole = (await pc.json(['trace', report.session])).model_requests.filter((request) => request.filling.request > 10000)
    assert.deepEqual([...new Set(whole.map((request) => request.status))], ['failed'])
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

  await t.test('follows a skill, and writes the prose of a routine', async () => {
    pc.write('data/skills/bay/SKILL.md', '---\ndescription: Visitor parking\ntriggers: [visitor bay]\ntools: []\n---\nSay that bay 14 is theirs.')
    assert.match((await ask('I need a visitor bay for Jo.')).answer, /14/)
    const notes = 'Roof meeting. Agreed to repair it in May. Ada will get two quotes by Friday.'
    assert.match((await ask(`Turn this into meeting minutes: ${notes}`)).answer, /quotes.*\| Ada \| .*Friday/)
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
