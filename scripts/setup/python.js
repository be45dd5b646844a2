import { existsSync } from 'node:fs'
import path from 'node:path'

import { exe, run } from './shell.js'

const windows = process.platform === 'win32'

export const systemPython = windows ? 'py' : 'python3'

/**
 * A Python of its own in `folder`, with these packages.
 * @type {(folder: string, packages: string[]) => string}
 */
export function pythonWith(folder, packages) {
  const python = path.join(folder, windows ? 'Scripts' : 'bin', `python${exe}`)
  if (!existsSync(python)) run([systemPython, '-m', 'venv', folder])
  run([python, '-m', 'pip', 'install', '-q', ...packages])
  return python
}
