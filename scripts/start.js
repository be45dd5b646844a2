// `npm start`: installs what is missing, builds Deskhand and opens its window.
// `npm start -- --release` takes about three times as long to build, and reads large files far faster.

import { existsSync, symlinkSync } from 'node:fs'
import path from 'node:path'

import { installOllama, runtime } from './setup/ollama.js'
import { built, run } from './setup/shell.js'
import { installTools } from './setup/tools.js'

const profile = process.argv.includes('--release') ? 'release' : 'debug'

installTools({ testing: false })
if (!process.env.DESKHAND_SERVER && !installOllama()) {
  console.warn('\nOllama could not be downloaded. Install it from https://ollama.com, or connect to a server in the window.')
}
run(['npm', 'run', 'build'])
run(['cargo', 'build', '--locked', '--workspace', ...(profile === 'release' ? ['--release'] : [])])

const app = built('deskhand-desktop', profile)
const bundled = path.join(path.dirname(app), 'runtime')
if (existsSync(runtime) && !existsSync(bundled)) symlinkSync(runtime, bundled, 'junction')
run([app])
