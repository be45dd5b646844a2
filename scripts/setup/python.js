import { existsSync } from 'node:fs'
import path from 'node:path'

import { exe, run } from './shell.js'

/**
 * A Python of its own in `folder`, with these packages.
 * @type {(folder: string, packages: string[]) => string}
 */
export function pythonWith(folder, packages) {
  const windows = process.platform === 'win32'
  const python = path.join(folder, windows ? 'Scripts' : 'bin', `python${exe}`)
  if (!existsSync(python)) run([windows ? 'py' : 'python3', '-m', 'venv', folder])
  run([python, '-m', 'pip', 'install', '-q', ...packages])
  return python
}
