// `npm run bench:tasks`: Deskhand and its peers on office tasks. `-- --help` lists the options.

import { attempt } from './setup/shell.js'

const python = process.platform === 'win32' ? 'py' : 'python3'
process.exitCode = attempt([python, '-X', 'utf8', '-m', 'bench.tasks', ...process.argv.slice(2)]) ? 0 : 1
