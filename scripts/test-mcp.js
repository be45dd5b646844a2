// `npm run test:mcp`: MCP's own conformance suite, and its reference servers.

import path from 'node:path'

import { runSuite } from './driver/suite.js'
import { pythonWith } from './setup/python.js'
import { cache, run } from './setup/shell.js'
import { installTools } from './setup/tools.js'

installTools({ testing: false })
const folder = path.join(cache, 'mcp')
const packages = ['conformance@0.2.0-alpha.12', 'server-memory@2026.8.31'].map((name) => `@modelcontextprotocol/${name}`)
run(['npm', 'install', '--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error', ...packages])

run(['cargo', 'build', '--locked', '--workspace', '--bin', 'deskhand', '--example', 'conformance'])
runSuite('mcp-tests', {
  DESKHAND_TEST_PACKAGES: path.join(folder, 'node_modules/@modelcontextprotocol'),
  DESKHAND_TEST_TIME: pythonWith(path.join(folder, 'time'), ['mcp-server-time==2026.10.19']),
  // It was written for the first major version of its library.
  DESKHAND_TEST_SQLITE: pythonWith(path.join(folder, 'sqlite'), ['mcp-server-sqlite==2025.4.25', 'mcp<2']),
})
