// Running programs from the set-up and test scripts.

import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = path.join(path.dirname(fileURLToPath(import.meta.url)), '../..')
export const exe = process.platform === 'win32' ? '.exe' : ''

/** Holds large downloads, so that they outlive `cargo clean` and the checkout. */
export const cache = path.join(
  process.env.LOCALAPPDATA ?? process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'),
  'deskhand-development',
)

/** @type {(name: string, profile?: string) => string} */
export const built = (name, profile = 'debug') =>
  path.join(path.resolve(root, process.env.CARGO_TARGET_DIR ?? 'target'), profile, name + exe)

/** @type {(program: string) => string | undefined} */
export const find = (program) =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, program + exe))
    .find(existsSync)

/** @type {(command: string[], options?: import('node:child_process').SpawnSyncOptions) => boolean} */
export function attempt([program, ...rest], options = {}) {
  // On Windows npm is a batch file, which only a shell can run.
  const shell = process.platform === 'win32' && program === 'npm'
  return spawnSync(program, rest, { cwd: root, stdio: 'inherit', shell, ...options }).status === 0
}

/** @type {(command: string[], options?: import('node:child_process').SpawnSyncOptions) => void} */
export function run(command, options) {
  console.log(`\n> ${command.join(' ')}`)
  if (!attempt(command, options)) stop(`Failed: ${command.join(' ')}`)
}

/** @type {(command: string[]) => string} */
export const output = ([program, ...rest]) => spawnSync(program, rest, { cwd: root, encoding: 'utf8' }).stdout ?? ''

/** @type {(message: string) => never} */
export function stop(message) {
  console.error(`\n${message}`)
  process.exit(1)
}
