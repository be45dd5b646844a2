// Gets an Ollama for a checkout, unless the PC already has one.

import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'

import { attempt, cache, exe, find } from './shell.js'

const chip = process.arch === 'arm64' ? 'arm64' : 'amd64'
const ARCHIVES = { linux: `ollama-linux-${chip}.tar.zst`, win32: `ollama-windows-${chip}.zip`, darwin: 'ollama-darwin.tgz' }

export const runtime = path.join(cache, 'ollama')
const downloaded = () => ['bin', ''].map((folder) => path.join(runtime, folder, `ollama${exe}`)).find(existsSync)

/** @returns {string | undefined} The program, unless none could be had. */
export function installOllama() {
  const present = process.env.DESKHAND_OLLAMA || find('ollama') || downloaded()
  if (present) return present
  if (!fromItsMakers()) fromCondaForge(runtime, 'ollama=*=cpu*')
  return downloaded()
}

function fromItsMakers() {
  const [address, partial] = [`https://ollama.com/download/${ARCHIVES[process.platform]}`, `${runtime}.partial`]
  const archive = path.join(partial, path.basename(address))
  console.log(`Downloading ${address}`)
  mkdirSync(partial, { recursive: true })
  const unpacked =
    attempt(['curl', '--fail', '--location', '--progress-bar', '--connect-timeout', '15', '--output', archive, address]) &&
    attempt(['tar', '-xf', path.basename(archive)], { cwd: partial })
  rmSync(unpacked ? archive : partial, { recursive: true })
  if (unpacked) renameSync(partial, runtime)
  return unpacked
}

/**
 * For networks that reach a mirror of conda-forge but not a program's makers.
 * @type {(folder: string, spec: string) => boolean}
 */
export const fromCondaForge = (folder, spec) =>
  Boolean(find('micromamba')) && attempt(['micromamba', 'create', '-y', '-q', '-p', folder, '-c', 'conda-forge', spec])
