// What is entered in a form's fields, and the JSON that it stands for.

import type { JsonValue } from '@/backend/protocol'
import { arrayOf, type Field, type JsonObject } from './schema'

/** A text for each item. A switch or a choice holds its value as JSON, and nothing while it is not set. */
export type Entry = string[]
export type Problem = 'required' | 'number' | 'integer' | 'json'

/** A reading with neither is left out of the values. */
export interface Reading {
  value?: JsonValue
  problem?: Problem
}

export const keyOf = (value: JsonValue) => JSON.stringify(value)

export function entryOf(field: Field, value: JsonValue | undefined): Entry {
  if (value === undefined || value === null) return []
  const items = field.many ? arrayOf(value) : [value]
  if (field.kind === 'json') return [JSON.stringify(value, null, 2)]
  if (field.kind === 'choice') return items.map(keyOf).filter((key) => field.options.some((option) => keyOf(option.value) === key))
  return items.map((item) => (typeof item === 'string' ? item : keyOf(item)))
}

export function readEntry(field: Field, entry: Entry): Reading {
  const items = entry.filter((text) => text.trim() !== '').map((text) => readItem(field, text))
  const [first] = items
  if (!first) return readEmpty(field)
  if (!field.many) return first
  return items.find(({ problem }) => problem) ?? { value: items.map(({ value }) => value ?? null) }
}

/** Null while any field has a problem. */
export function valuesOf(fields: Field[], readings: Reading[]): JsonObject | null {
  if (readings.some(({ problem }) => problem)) return null
  const pairs = fields.map(({ name }, index) => [name, readings[index]?.value])
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined))
}

function readEmpty({ kind, required, nullable }: Field): Reading {
  if (!required) return {}
  if (kind === 'boolean') return { value: false }
  return nullable ? { value: null } : { problem: 'required' }
}

function readItem({ kind }: Field, text: string): Reading {
  switch (kind) {
    case 'number':
    case 'integer': {
      // A Chinese input method may type digits at full width.
      const value = Number(text.normalize('NFKC'))
      return (kind === 'number' ? Number.isFinite(value) : Number.isSafeInteger(value)) ? { value } : { problem: kind }
    }
    case 'boolean':
    case 'choice':
    case 'json':
      try {
        return { value: JSON.parse(text) }
      } catch {
        return { problem: 'json' }
      }
    default:
      return { value: text }
  }
}
