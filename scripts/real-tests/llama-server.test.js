import assert from 'node:assert/strict'
import { test } from 'node:test'

import { freePort, Pc, until } from '../driver/pc.js'

/** SmolLM3's own template does not show its earlier calls, so llama-server offers it no tools. */
const TEMPLATE = `<|im_start|>system
Reasoning Mode: /no_think
{{ messages[0].content if messages[0].role == 'system' }}
{% if tools %}
Tools:
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}
To use one, write <tool_call>
{"name": "its name", "arguments": {}}
</tool_call>
{% endif %}<|im_end|>
{% for message in messages if message.role != 'system' %}
<|im_start|>{{ 'assistant' if message.role == 'assistant' else 'user' }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

test('a real model, behind llama-server and its key', async (t) => {
  const port = await freePort()
  const pc = new Pc(t, { DESKHAND_SERVER: `http://127.0.0.1:${port}/v1`, DESKHAND_API_KEY: 'sk-real' })
  pc.write('chat.jinja', TEMPLATE)
  const options = ['--port', port, '--ctx-size', 2048, '--parallel', 1, '--api-key', 'sk-real', '--jinja', '--chat-template-file', pc.path('chat.jinja')]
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
