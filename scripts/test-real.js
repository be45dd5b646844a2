// `npm run test:real`: the window and the command line on a real Ollama, llama-server and model.

import { existsSync } from 'node:fs'
import path from 'node:path'

import { runSuite } from './driver/suite.js'
import { fromCondaForge, installOllama } from './setup/ollama.js'
import { cache, find, run, stop } from './setup/shell.js'
import { installTestModel } from './setup/test-model.js'
import { installTools } from './setup/tools.js'

if (process.platform !== 'linux') stop('These tests drive the real window, which needs Linux.')
installTools({ testing: true })
const ollama = installOllama() ?? stop('Install Ollama from https://ollama.com, and put it on PATH.')
const llamaServer = find('llama-server') ?? path.join(cache, 'llama.cpp/bin/llama-server')
if (!existsSync(llamaServer) && !fromCondaForge(path.join(cache, 'llama.cpp'), 'llama.cpp=*=cpu*')) {
  stop('Install llama-server from https://github.com/ggml-org/llama.cpp/releases, and put it on PATH.')
}
const gguf = installTestModel()

run(['npm', 'run', 'build'])
run(['cargo', 'build', '--locked', '--workspace', '--all-targets'])
runSuite('real-tests', { DESKHAND_TEST_OLLAMA: ollama, DESKHAND_TEST_LLAMA_SERVER: llamaServer, DESKHAND_TEST_GGUF: gguf })
