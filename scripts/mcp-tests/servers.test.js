import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'

import { Pc } from '../driver/pc.js'
import { root } from '../setup/shell.js'

const { DESKHAND_TEST_PACKAGES: packages, DESKHAND_TEST_TIME: timePython, DESKHAND_TEST_SQLITE: sqlitePython } = process.env

test('the five reference servers work side by side', async (t) => {
  const pc = new Pc(t)
  const node = (folder, name, ...rest) => ({ command: 'node', args: [path.join(folder, `server-${name}/dist/index.js`), ...rest] })
  const own = path.join(root, 'node_modules/@modelcontextprotocol')
  pc.write('work/甲.txt', '内容')
  const mcpServers = {
    files: node(own, 'filesystem', pc.path('work')),
    all: node(own, 'everything'),
    memory: { ...node(packages, 'memory'), env: { MEMORY_FILE_PATH: pc.path('memory.jsonl') } },
    time: { command: timePython, args: ['-m', 'mcp_server_time'] },
    sqlite: { command: path.join(path.dirname(sqlitePython), 'mcp-server-sqlite'), args: ['--db-path', pc.path('stock.db')] },
  }
  pc.write('data/mcp.json', JSON.stringify({ mcpServers }))

  for (const [tool, values, result] of [
    ['files__read_text_file', { path: pc.path('work/甲.txt') }, /内容/],
    ['all__get-sum', { a: 2, b: 40 }, /42/],
    ['memory__create_entities', { entities: [{ name: '王芳', entityType: 'person', observations: ['has the key'] }] }, /王芳/],
    ['memory__search_nodes', { query: '王芳' }, /has the key/],
    ['time__convert_time', { source_timezone: 'UTC', time: '01:30', target_timezone: 'Asia/Shanghai' }, /09:30/],
    ['sqlite__create_table', { query: 'CREATE TABLE stock AS SELECT 731 AS amount' }, /created/],
    ['sqlite__read_query', { query: 'SELECT amount FROM stock' }, /731/],
  ]) {
    const { out, err } = await pc.cli(['call', tool, JSON.stringify(values), '--yes'])
    assert.match(out, result, `${tool}: ${err}`)
  }
})
