// Turns a JSON Schema into the fields of a form. Any JSON is accepted: what has no control of its
// own is edited as JSON text. Limits such as a minimum are left to the engine, which checks them.

import type { JsonValue } from '@/backend/protocol'

export type JsonObject = { [key in string]: JsonValue }

/** The kinds that are typed into one box. */
export type TypedKind = 'text' | 'long' | 'password' | 'directory' | 'file' | 'date' | 'number' | 'integer' | 'json'

export interface Option {
  value: JsonValue
  label: string
}

export interface Field {
  name: string
  title: string
  description: string
  kind: TypedKind | 'boolean' | 'choice'
  /** The value is an array of that kind. */
  many: boolean
  options: Option[]
  required: boolean
  nullable: boolean
  initial: JsonValue | undefined
}

/** A text that may be longer than this gets a box of several lines. */
const LONG_TEXT = 200
/** References can go round in a circle. */
const DEEPEST = 8

export const objectOf = (value: JsonValue | undefined): JsonObject => (typeof value === 'object' && value !== null && !Array.isArray(value) ? value : {})
export const arrayOf = (value: JsonValue | undefined) => (Array.isArray(value) ? value : [])
const stringOf = (value: JsonValue | undefined) => (typeof value === 'string' ? value : '')

export function fieldsOf(schema: JsonValue): Field[] {
  const root = objectOf(schema)
  return Object.entries(objectOf(root.properties)).map(([name, property]) => {
    const plain = simplify(property, root)
    return {
      name,
      title: stringOf(plain.title) || name,
      description: stringOf(plain.description),
      ...controlOf(plain, root),
      required: arrayOf(root.required).includes(name),
      nullable: plain.nullable === true,
      initial: plain.default,
    }
  })
}

/** Follows references, and turns each way of saying "or null" into `nullable`. */
function simplify(schema: JsonValue | undefined, root: JsonObject, depth = 0): JsonObject {
  const { $ref, anyOf, oneOf, ...own } = objectOf(schema)
  if (depth > DEEPEST) return {}
  if (typeof $ref === 'string') {
    const target = $ref.split('/').slice(1).reduce<JsonValue | undefined>((part, key) => objectOf(part)[key], root)
    return { ...simplify(target, root, depth + 1), ...own }
  }

  const alternatives = arrayOf(anyOf ?? oneOf).map(objectOf)
  const real = alternatives.filter(({ type }) => type !== 'null')
  const types = [own.type ?? []].flat()
  const realTypes = types.filter((type) => type !== 'null')
  if (real.length < alternatives.length || realTypes.length < types.length) own.nullable = true
  if (realTypes.length === 1) own.type = realTypes[0] ?? null
  if (real.length === 1 && real[0]?.const === undefined) return { ...simplify(real[0], root, depth + 1), ...own }
  return { ...own, anyOf: real }
}

function controlOf(schema: JsonObject, root: JsonObject): Pick<Field, 'kind' | 'many' | 'options'> {
  const many = schema.type === 'array'
  const single = many ? simplify(schema.items, root) : schema
  const options = optionsOf(single)
  const kind = options.length > 0 ? 'choice' : kindOf(single)
  return many && (kind === 'json' || kind === 'boolean') ? { kind: 'json', many: false, options } : { kind, many, options }
}

function optionsOf(schema: JsonObject): Option[] {
  const option = (value: JsonValue, title: JsonValue | undefined) => ({ value, label: stringOf(title) || stringOf(value) || JSON.stringify(value) })
  const alternatives = arrayOf(schema.anyOf).map(objectOf)
  const options =
    alternatives.length > 0 && alternatives.every((alternative) => 'const' in alternative)
      ? alternatives.map((alternative) => option(alternative.const ?? null, alternative.title))
      : arrayOf(schema.enum).map((value, index) => option(value, arrayOf(schema.enumNames)[index]))
  return options.filter(({ value }) => value !== null)
}

function kindOf({ type, format, maxLength, default: initial }: JsonObject): Field['kind'] {
  if (type === 'boolean' || type === 'number' || type === 'integer') return type
  if (type !== 'string') return 'json'
  if (format === 'password' || format === 'directory' || format === 'file' || format === 'date') return format
  const long = format === 'textarea' || format === 'multiline' || Number(maxLength) > LONG_TEXT || stringOf(initial).includes('\n')
  return long ? 'long' : 'text'
}
