import { readdirSync } from 'node:fs'
import path from 'node:path'

import { root, run } from '../setup/shell.js'

/**
 * Runs the test files of a folder in `scripts`, one at a time. Arguments after `--` go to Node's runner.
 * @type {(name: string, variables?: Record<string, string>) => void}
 */
export function runSuite(name, variables = {}) {
  const folder = path.join('scripts', name)
  const files = readdirSync(path.join(root, folder)).filter((file) => file.endsWith('.test.js'))
  const options = ['--test', '--test-concurrency=1', '--test-reporter=spec', ...process.argv.slice(2)]
  run([process.execPath, ...options, ...files.map((file) => path.join(folder, file))], { env: { ...process.env, ...variables } })
}
