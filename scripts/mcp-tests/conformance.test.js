import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { built } from '../setup/shell.js'

const suite = path.join(process.env.DESKHAND_TEST_PACKAGES, 'conformance')

for (const revision of ['2025-11-25', '2026-07-28']) {
  const required = /^client:\n((?: .*\n)+)/m.exec(readFileSync(path.join(suite, `requirements/${revision}.yaml`), 'utf8'))[1]
  const scenarios = [...required.matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name).filter((name) => !name.startsWith('auth/'))
  assert.ok(scenarios.length > 0)

  for (const scenario of [...scenarios, 'json-schema-2020-12-preservation']) {
    test(`${revision} ${scenario}`, (t) => {
      const options = ['--command', built('examples/conformance'), '--scenario', scenario, '--spec-version', revision]
      const command = [path.join(suite, 'dist/index.js'), 'client', ...options]
      const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: new Pc(t).folder, encoding: 'utf8' })
      assert.equal(status, 0, stdout + stderr)
      assert.match(stdout + stderr, /Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings/)
    })
  }
}
