import assert from 'node:assert/strict'
import { createReadStream } from 'node:fs'
import { test } from 'node:test'

import { freePort, Pc, until } from '../driver/pc.js'

/** llama-server can parse calls only if the template shows earlier ones, which SmolLM3's does not. */
const CONTENT = 'set content = message.content if message.content is string else ""'
const WITH_CALLS = `set content -%}{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}{%- endset`

/** The template is a string in the file's header, after its key, its type and its length. */
async function templateOf(gguf) {
  const [header] = await createReadStream(gguf, { end: 2 ** 25, highWaterMark: 2 ** 26 }).toArray()
  const key = 'tokenizer.chat_template'
  const start = header.indexOf(key) + key.length + 12
  return header.toString('utf8', start, start + header.readUInt32LE(start - 8))
}

test('a real model, behind llama-server and its key', async (t) => {
  const port = await freePort()
  const pc = new Pc(t, { DESKHAND_SERVER: `http://127.0.0.1:${port}/v1`, DESKHAND_API_KEY: 'sk-real' })
  pc.write('chat.jinja', (await templateOf(process.env.DESKHAND_TEST_GGUF)).replace(CONTENT, WITH_CALLS))
  const options = ['--port', port, '--ctx-size', 2048, '--parallel', 1, '--api-key', 'sk-real', '--reasoning', 'off', '--chat-template-file', pc.path('chat.jinja')]
  pc.start([process.env.DESKHAND_TEST_LLAMA_SERVER, '--model', process.env.DESKHAND_TEST_GGUF, ...options.map(String)])
  await until('it has loaded', async () => (await fetch(`http://127.0.0.1:${port}/health`)).ok, 300)

  await t.test('a wrong key is named as the cause', async () => {
    assert.equal((await pc.json(['ask', 'Hello', '--json'], { DESKHAND_API_KEY: 'sk-wrong' })).error.code, 'key_refused')
  })

  await t.test('calls the calculator and answers', async () => {
    const report = await pc.json(['ask', '帮我算一下 2468 乘以 37', '--json'])
    t.diagnostic(report.answer)
    assert.deepEqual(report.tool_calls.map((call) => [call.name, call.result]), [['calculate', '91316']])
    assert.match(report.answer, /91,?316/)
    assert.ok((await pc.json(['trace', report.session])).model_requests[0].usage.prompt_tokens > 100)
  })

  await t.test('a request that does not fit is refused', async () => {
    assert.equal((await pc.json(['ask', '鑫淼犇'.repeat(600), '--json'])).error.code, 'context_overflow')
  })
})
