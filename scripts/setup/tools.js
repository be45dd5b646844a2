// Installs what building and testing need, or says exactly what to install.

import { existsSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'

import { attempt, find, output, root, run, stop } from './shell.js'

/** Each Debian package, with a test of whether it or its like is there. */
const library = (/** @type {string} */ name) => () => attempt(['pkg-config', '--exists', name], { stdio: 'ignore' })
const program = (/** @type {string} */ name) => () => Boolean(find(name))
const gtkInPython = () => attempt(['/usr/bin/python3', '-c', 'import gi; gi.require_version("Gtk", "3.0")'], { stdio: 'ignore' })
const FOR_BUILDING = {
  'build-essential': program('cc'),
  'pkg-config': program('pkg-config'),
  'libwebkit2gtk-4.1-dev': library('webkit2gtk-4.1'),
  'libdbus-1-dev': library('dbus-1'),
  'fonts-noto-cjk': () => output(['fc-list', ':lang=zh']) !== '',
  curl: program('curl'),
  zstd: program('zstd'),
}
const FOR_TESTING = {
  'webkit2gtk-driver': program('WebKitWebDriver'),
  xvfb: program('Xvfb'),
  xdotool: program('xdotool'),
  dbus: program('dbus-monitor'),
  python3: program('python3'),
  'python3-gi': gtkInPython,
  'gir1.2-gtk-3.0': gtkInPython,
  openssl: program('openssl'),
}

/** @param {{ testing: boolean }} purpose */
export function installTools({ testing }) {
  checkRust(testing)
  if (process.platform === 'linux') installSystemPackages({ ...FOR_BUILDING, ...(testing && FOR_TESTING) })

  const [lock, installed] = ['package-lock.json', 'node_modules/.package-lock.json'].map((file) => path.join(root, file))
  if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(lock).mtimeMs) {
    run(['npm', 'ci', '--include=dev', '--no-audit', '--no-fund'])
  }
}

/** @param {boolean} testing */
function checkRust(testing) {
  const minor = (/** @type {string} */ text) => Number(/(?:rustc |rust-version = ")1\.(\d+)/.exec(text)?.[1] ?? 0)
  const needed = minor(readFileSync(path.join(root, 'Cargo.toml'), 'utf8'))
  if (minor(output(['rustc', '--version'])) < needed) {
    stop(`Deskhand needs Rust 1.${needed} or later. Install it from https://rustup.rs, or run: rustup update stable`)
  }
  if (testing && ['fmt', 'clippy'].some((tool) => !output(['cargo', tool, '--version']))) {
    run(['rustup', 'component', 'add', 'rustfmt', 'clippy'])
  }
}

/** @param {Record<string, () => boolean>} packages */
function installSystemPackages(packages) {
  const missing = Object.keys(packages).filter((name) => !packages[name]())
  if (missing.length === 0) return
  if (!find('apt-get')) stop(`Install your system's counterparts of these Debian packages: ${missing.join(' ')}`)

  const sudo = process.getuid?.() === 0 ? [] : ['sudo', ...(process.stdin.isTTY ? [] : ['-n'])]
  const apt = [...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'Dpkg::Use-Pty=0']
  console.log(`Installing ${missing.join(' ')}`)
  attempt([...apt, 'update'])
  if (!attempt([...apt, 'install', '-y', ...missing])) {
    stop(`Ask an administrator to run: apt-get install ${missing.join(' ')}`)
  }
}
