// Drives the real window through WebKitWebDriver, on a screen of its own.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'

import { built, root } from '../setup/shell.js'
import { freePort, until } from './pc.js'

/** The one that has GTK's bindings. */
const SYSTEM_PYTHON = '/usr/bin/python3'
export const ENTER = '\uE007'

/** `send` finds `data-test="send"`, and `turn[data-status=done] answer` finds one inside another. */
const css = (names) => names.replace(/(^| )([a-z][a-z\d-]*)/g, '$1[data-test="$2"]')

export class Window {
  static async open(pc, tries = 3) {
    pc.env.DISPLAY = pc.screen ??= `:${await pc.start(['Xvfb', '-displayfd', '1', '-screen', '0', '1280x800x24', '-nolisten', 'tcp']).firstLine()}`
    const port = await freePort()
    pc.start(['WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`], { TAURI_WEBVIEW_AUTOMATION: 'true' })
    const window = new Window(pc, `http://127.0.0.1:${port}`)
    await until('the driver answers', () => window.command('GET', '/status'))
    const browser = { binary: process.env.DESKHAND_TEST_APP ?? built('deskhand-desktop'), args: [] }
    const capabilities = { alwaysMatch: { 'webkitgtk:browserOptions': browser } }
    const others = pc.processes(/deskhand-desktop $/)
    try {
      window.base += `/session/${(await window.command('POST', '/session', { capabilities }, 20)).sessionId}`
    } catch (error) {
      // Now and then the driver starts the app and never gets its session.
      if (tries === 1 || others.length > 0) throw error
      console.error(`Opening the window again, after ${error.message}`)
      await window.kill()
      return Window.open(pc, tries - 1)
    }
    return window
  }

  constructor(pc, base) {
    Object.assign(this, { pc, base })
  }

  async command(method, route, body, seconds = 60) {
    const sent = fetch(this.base + route, { method, body: JSON.stringify(body), signal: AbortSignal.timeout(seconds * 1000) })
    const response = await sent.catch((error) => Promise.reject(new Error(`${route}: ${error.message}`)))
    const { value } = await response.json()
    if (!response.ok) throw new Error(`${route}: ${value.error} ${value.message}`)
    return value
  }

  /** Runs a function in the page. */
  run(script, ...args) {
    return this.command('POST', '/execute/sync', { script: `return (${script})(...arguments)`, args })
  }

  async act(names, action, body) {
    await until(`${names} takes a ${action}`, async () => {
      const element = await this.command('POST', '/element', { using: 'css selector', value: css(names) })
      await this.command('POST', `/element/${Object.values(element)[0]}/${action}`, body)
      return true
    })
  }

  click(names) {
    return this.act(names, 'click', {})
  }

  type(names, text) {
    return this.act(names, 'value', { text })
  }

  say(text) {
    return this.type('composer', text + ENTER)
  }

  texts(names) {
    return this.run(`(css) => [...document.querySelectorAll(css)].map((element) => element.value || element.innerText)`, css(names))
  }

  /** Waits for an element whose text matches, and gives that text. */
  async see(names, pattern = /^/, seconds = 30) {
    const look = async () => {
      const texts = await this.texts(names)
      const index = texts.findIndex((text) => pattern.test(text))
      if (index < 0) throw new Error(JSON.stringify(texts))
      return [texts[index]]
    }
    return (await until(`${names} shows ${pattern}`, look, seconds))[0]
  }

  gone(names) {
    return until(`${names} is gone`, async () => (await this.texts(names)).length === 0)
  }

  /** Drags files in from another program, with the pointer. */
  async drop(...files) {
    await this.see('composer')
    await this.pc.start([SYSTEM_PYTHON, path.join(root, 'scripts/driver/drag.py'), ...files]).firstLine()
    const steps = [20, 30, 60, 300, 500, 520].flatMap((place) => ['mousemove', `${place}`, `${place}`, 'sleep', '0.15'])
    await this.pc.start(['xdotool', 'mousemove', '15', '15', 'mousedown', '1', ...steps]).exited
    await this.see('drop-zone')
    await this.pc.start(['xdotool', 'mouseup', '1']).exited
    await until('they are attached', async () => (await this.texts('attachment')).length === files.length)
  }

  /** Puts a picture on the real clipboard. */
  copy(picture) {
    return this.pc.start([SYSTEM_PYTHON, path.join(root, 'scripts/driver/clipboard.py'), picture]).firstLine()
  }

  /** Presses Ctrl+V in the message field, on the real keyboard. */
  async paste() {
    await this.click('composer')
    await this.pc.start(['xdotool', 'mousemove', '600', '300', 'sleep', '0.2', 'key', 'ctrl+v']).exited
  }

  async saveAs(file) {
    await this.answerDialog('^Save', [], file)
    await until(`${file} is saved`, () => existsSync(file))
  }

  pick(file) {
    return this.answerDialog('^Open', ['key', 'ctrl+l'], file)
  }

  /** Answers one of the system's file dialogs. Without a window manager, keys go where the pointer is. */
  async answerDialog(title, first, file) {
    const dialog = await this.pc.start(['xdotool', 'search', '--sync', '--onlyvisible', '--name', title]).firstLine()
    // The dialog would complete the path while it is typed, so a letter stands before it until the end.
    const typing = ['key', 'ctrl+a', 'type', '--args', '1', `x${file}`, 'key', 'Home', 'Delete', 'End']
    const keys = ['mousemove', '--window', dialog, '200', '30', 'sleep', '1', ...first, ...typing, 'sleep', '0.5', 'key', 'Return']
    await this.pc.start(['xdotool', ...keys]).exited
  }

  /** Saves a picture in `screenshots`, beside the built programs. */
  async shot(name) {
    // The driver gives the last frame drawn, so new ones are waited for.
    await this.run(`async () => {
      for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame)
      await new Promise((resolve) => setTimeout(resolve, 350))
    }`)
    const folder = path.join(path.dirname(built('deskhand')), 'screenshots')
    mkdirSync(folder, { recursive: true })
    writeFileSync(path.join(folder, `${name}.png`), await this.command('GET', '/screenshot'), 'base64')
  }

  async kill() {
    for (const id of this.pc.processes(/deskhand-desktop $/)) process.kill(id, 'SIGKILL')
    await until('the app is gone', () => this.pc.processes(/deskhand-desktop $/).length === 0)
  }
}
