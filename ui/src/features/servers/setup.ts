// A server's setup as the form edits it. What the form does not show comes through unchanged.

import type { ServerSetup, Variable } from '@/backend/protocol'

const TOKEN = 'Authorization'

export interface VariableRow extends Variable {
  /** Its secret value is stored, and stays so while `value` is empty. */
  stored: boolean
}

export interface SetupForm {
  name: string
  kind: 'program' | 'address'
  command: string
  args: string
  cwd: string
  url: string
  token: VariableRow
  /** One list for each kind, so that changing the kind never sends a program's secrets to an address. */
  variables: Record<SetupForm['kind'], VariableRow[]>
  timeout: string
}

export const emptySetup = (): ServerSetup => ({ name: '', command: '', args: [], cwd: '', url: '', variables: [], timeout: null, disabled_tools: [] })

export const placeOf = ({ url, command, args }: ServerSetup) => url || [command, ...args].join(' ')

const namesToken = ({ name }: Variable) => name.trim().toLowerCase() === TOKEN.toLowerCase()

/** Only a setup that is `saved` already can have stored secrets. */
export function formOf(setup: ServerSetup, saved: boolean): SetupForm {
  const { name, command, cwd, url } = setup
  const kind = url ? 'address' : 'program'
  const rows = setup.variables.map((variable) => ({ ...variable, stored: saved && variable.secret && variable.value === '' }))
  const token = kind === 'address' ? rows.find((row) => row.secret && namesToken(row)) : undefined
  return {
    name,
    kind,
    command,
    args: setup.args.join('\n'),
    cwd,
    url,
    token: token ?? { name: TOKEN, value: '', secret: true, stored: false },
    variables: { program: [], address: [], [kind]: rows.filter((row) => row !== token) },
    timeout: String(setup.timeout ?? ''),
  }
}

export const hasBadTimeout = ({ timeout }: SetupForm) => !/^([1-9]\d{0,5})?$/.test(timeout.trim())

export const isComplete = (form: SetupForm) => form.name.trim() !== '' && (form.kind === 'program' ? form.command : form.url).trim() !== '' && !hasBadTimeout(form)

export function setupOf(form: SetupForm, original: ServerSetup): ServerSetup {
  const place = form.kind === 'address' ? { url: form.url.trim() } : { command: form.command.trim(), args: argsOf(form, original), cwd: form.cwd.trim() }
  return {
    ...emptySetup(),
    ...place,
    name: form.name.trim(),
    variables: variablesOf(form),
    timeout: Number(form.timeout) || null,
    disabled_tools: original.disabled_tools,
  }
}

/** Lines cannot show an argument that is empty or has a line break, so untouched ones are not read back. */
function argsOf({ args }: SetupForm, original: ServerSetup): string[] {
  if (args === original.args.join('\n')) return original.args
  return args.split('\n').map((line) => line.trim()).filter(Boolean)
}

function variablesOf({ kind, token, variables }: SetupForm): Variable[] {
  const rows = variables[kind].filter(({ name }) => name.trim())
  // The engine puts the word before a token, and instructions often include it.
  const value = token.value.trim().replace(/^Bearer\s+/i, '')
  const hasToken = kind === 'address' && (value !== '' || (token.stored && !rows.some(namesToken)))
  const all = hasToken ? [{ ...token, value }, ...rows.filter((row) => !namesToken(row))] : rows
  return all.map(({ name, value, secret }) => ({ name: name.trim(), value, secret }))
}
