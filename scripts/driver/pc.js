// A user's PC for one test: an empty home, and the programs that the test starts, which end with it.

import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

import { built } from '../setup/shell.js'

export class Pc {
  #cleanUps = []

  constructor(test, variables = {}) {
    this.folder = mkdtempSync(path.join(tmpdir(), '张 三-'))
    const inherited = Object.entries(process.env).filter(([name]) => !/^(DESKHAND|OLLAMA|XDG|DBUS|WAYLAND|LC)_|^LANG/.test(name))
    this.env = {
      ...Object.fromEntries(inherited),
      HOME: this.folder,
      LANG: 'C.UTF-8',
      LANGUAGE: 'en',
      DESKHAND_HOME: this.path('data'),
      DESKHAND_WORKSPACE: this.path('work'),
      ...variables,
    }
    // The desktop's document portal keeps a mount in it for a moment after the window has gone.
    this.atEnd(() => until('the folder is removed', () => rmSync(this.folder, { recursive: true, force: true }) ?? true))
    test.after(async () => {
      for (const cleanUp of this.#cleanUps.reverse()) await cleanUp()
    })
  }

  atEnd(cleanUp) {
    this.#cleanUps.push(cleanUp)
  }

  /** A folder whose path has only letters that can be typed into a file dialog. */
  temporary() {
    const folder = mkdtempSync(path.join(tmpdir(), 'plain-'))
    this.atEnd(() => rmSync(folder, { recursive: true }))
    return folder
  }

  path(name) {
    return path.join(this.folder, name)
  }

  write(name, content) {
    mkdirSync(path.dirname(this.path(name)), { recursive: true })
    writeFileSync(this.path(name), content)
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8')
  }

  /** Starts a program in a process group of its own. `lines` gathers what it prints. */
  start([program, ...rest], variables = {}) {
    const child = spawn(program, rest, { env: { ...this.env, ...variables }, detached: true, stdio: ['ignore', 'pipe', 'ignore'] })
    const [lines, exited] = [[], once(child, 'exit')]
    createInterface(child.stdout).on('line', (line) => lines.push(line))
    this.atEnd(async () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGTERM')
      await exited
      child.stdout.destroy()
    })
    return { pid: child.pid, lines, exited, firstLine: () => until(`${program} starts`, () => lines[0]) }
  }

  /** Starts a scripted model server and makes it the server in use. */
  async scriptedModel() {
    const address = await this.start([built('puppet'), 'model']).firstLine()
    const control = async (action, body) => (await fetch(`${address}/control/${action}`, { method: 'POST', body: JSON.stringify(body) })).json()
    this.env.DESKHAND_SERVER = address
    return {
      address,
      reply: (...steps) => control('reply', steps),
      setup: (setup) => control('setup', setup),
      release: () => control('release'),
      requests: () => control('requests'),
    }
  }

  cli(args, variables = {}) {
    return new Promise((resolve) => {
      const options = { env: { ...this.env, ...variables }, maxBuffer: 1 << 26 }
      execFile(built('deskhand'), args, options, (error, out, err) => resolve({ ok: !error, out, err }))
    })
  }

  async json(args, variables) {
    return JSON.parse((await this.cli(args, variables)).out)
  }

  /** The living processes of this PC whose command line matches. They are known by their home. */
  processes(pattern) {
    return readdirSync('/proc')
      .filter((id) => {
        try {
          const [command, environment] = ['cmdline', 'environ'].map((file) => readFileSync(`/proc/${id}/${file}`, 'utf8'))
          return pattern.test(command.replaceAll('\0', ' ')) && environment.split('\0').includes(`HOME=${this.folder}`)
        } catch {
          return false
        }
      })
      .map(Number)
  }
}

export async function until(what, check, seconds = 30) {
  let last
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(40)) {
    try {
      last = await check()
      if (last) return last
    } catch (error) {
      last = error
    }
  }
  throw new Error(`Waited in vain until ${what}; last saw: ${last}`)
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}
