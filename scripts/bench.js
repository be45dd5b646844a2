// `npm run bench`: times a release build beside its peers. `-- text`, `tables`, `search` or `monitor` runs one part.

import path from 'node:path'

import { pythonWith } from './setup/python.js'
import { built, cache, run } from './setup/shell.js'

const parts = process.argv.slice(2)
if (parts.length === 0 || parts.some((part) => part !== 'monitor')) {
  const folder = path.join(cache, 'bench')
  const python = pythonWith(path.join(folder, 'python'), ['-r', 'bench/requirements.txt'])
  run(['cargo', 'build', '--locked', '--release', '-p', 'deskhand'])
  run([python, 'bench/documents.py', built('deskhand', 'release'), folder, ...parts])
}
if (parts.length === 0 || parts.includes('monitor')) {
  run(['cargo', 'run', '--locked', '--release', '-p', 'deskhand-engine', '--example', 'monitor'])
}
