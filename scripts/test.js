// `npm test`: every check that needs no model.

import { runSuite } from './driver/suite.js'
import { systemPython } from './setup/python.js'
import { run } from './setup/shell.js'
import { installTools } from './setup/tools.js'

installTools({ testing: true })
run(['cargo', 'fmt', '--all', '--check'])
for (const script of ['lint', 'types', 'test:ui', 'build']) run(['npm', 'run', script])
run([systemPython, '-m', 'unittest', 'bench.tasks.test_judge', 'bench.workers.test_judge'])
run(['cargo', 'build', '--locked', '--workspace', '--all-targets'])
run(['cargo', 'test', '--locked', '--workspace'])
run(['cargo', 'clippy', '--locked', '--workspace', '--all-targets', '--', '-D', 'warnings'])
if (process.platform === 'linux') runSuite('window-tests')
else console.log('\nThe tests of the real window were not run: they need Linux.')
