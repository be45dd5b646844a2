// `npm run bench`: times a release build beside its peers. `-- text`, `tables` or `search` runs one part.

import path from 'node:path'

import { pythonWith } from './setup/python.js'
import { built, cache, run } from './setup/shell.js'

const folder = path.join(cache, 'bench')
const python = pythonWith(path.join(folder, 'python'), ['-r', 'bench/requirements.txt'])
run(['cargo', 'build', '--locked', '--release', '-p', 'deskhand'])
run([python, 'bench/documents.py', built('deskhand', 'release'), folder, ...process.argv.slice(2)])
