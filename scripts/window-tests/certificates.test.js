import assert from 'node:assert/strict'
import { once } from 'node:events'
import { connect } from 'node:net'
import { test } from 'node:test'
import { createServer } from 'node:tls'

import { Pc } from '../driver/pc.js'
import { attempt } from '../setup/shell.js'

test("an intranet server is trusted exactly when the system's store has its authority", async (t) => {
  const pc = new Pc(t)
  const model = await pc.scriptedModel()
  const certify = (name, options) => {
    const request = `openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${options}`
    assert.ok(attempt(request.trim().split(' '), { cwd: pc.folder, stdio: 'ignore' }))
  }
  certify('company', '')
  certify('server', '-CA company.pem -CAkey company.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE')
  const front = createServer({ key: pc.read('server.key'), cert: pc.read('server.pem') }, (client) => {
    const back = connect(new URL(model.address).port, '127.0.0.1')
    client.on('error', () => back.destroy()).pipe(back).pipe(client)
  })
  await once(front.listen(0, '127.0.0.1'), 'listening')
  pc.atEnd(() => front.close())
  pc.env.DESKHAND_SERVER = `https://127.0.0.1:${front.address().port}/v1`

  assert.equal((await pc.json(['ask', 'Hello', '--json'])).error.code, 'server_untrusted')
  assert.equal((await pc.json(['ask', 'Hello', '--json'], { SSL_CERT_FILE: pc.path('company.pem') })).status, 'done')
})
