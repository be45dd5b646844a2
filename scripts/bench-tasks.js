// `npm run bench:tasks`: Deskhand and its peers on office tasks. `-- --help` lists the options.

import { systemPython } from './setup/python.js'
import { attempt } from './setup/shell.js'

process.exitCode = attempt([systemPython, '-X', 'utf8', '-m', 'bench.tasks', ...process.argv.slice(2)]) ? 0 : 1
