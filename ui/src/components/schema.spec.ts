import { expect, it } from 'vitest'
import type { JsonValue } from '@/backend/protocol'
import { entryOf, readEntry, valuesOf, type Reading } from './entries'
import { fieldsOf, type Field } from './schema'

const $defs = { size: { enum: ['S', 'L'] }, loop: { $ref: '#/$defs/loop' } }
const fieldOf = (property: JsonValue, required = false) => fieldsOf({ properties: { a: property }, required: required ? ['a'] : [], $defs })[0] as Field

it.each<[JsonValue, Partial<Field>]>([
  [{ type: 'string', title: 'City', description: 'Where', default: 'Xi’an' }, { kind: 'text', title: 'City', description: 'Where', initial: 'Xi’an' }],
  [{ type: 'string', format: 'password' }, { kind: 'password', title: 'a' }],
  [{ type: 'string', maxLength: 5000 }, { kind: 'long' }],
  [{ type: ['integer', 'null'] }, { kind: 'integer', nullable: true }],
  [{ anyOf: [{ type: 'string', format: 'date' }, { type: 'null' }], title: 'Day' }, { kind: 'date', nullable: true, title: 'Day' }],
  [{ enum: [1, 2, null], enumNames: ['One'] }, { kind: 'choice', options: [{ value: 1, label: 'One' }, { value: 2, label: '2' }] }],
  [{ oneOf: [{ const: 'e', title: 'East' }] }, { kind: 'choice', options: [{ value: 'e', label: 'East' }] }],
  [{ type: 'array', items: { anyOf: [{ const: 'e' }, { const: 'w' }] } }, { kind: 'choice', many: true }],
  [{ type: 'array', items: { type: 'string', format: 'directory' } }, { kind: 'directory', many: true }],
  [{ $ref: '#/$defs/size' }, { kind: 'choice' }],
  [{ $ref: '#/$defs/loop' }, { kind: 'json' }],
  [{ type: 'array', items: { type: 'object' } }, { kind: 'json', many: false }],
  [{ anyOf: [{ type: 'string' }, { type: 'number' }] }, { kind: 'json' }],
  [true, { kind: 'json' }],
])('finds the control for %j', (property, field) => {
  expect(fieldOf(property)).toMatchObject(field)
})

it.each<JsonValue>([null, 3, 'object', { properties: [1] }, { properties: null, required: 1 }])('finds no fields in %j', (schema) => {
  expect(fieldsOf(schema)).toEqual([])
})

it.each<[JsonValue, boolean, string[], Reading]>([
  [{ type: 'string' }, false, [' '], {}],
  [{ type: 'string' }, true, [], { problem: 'required' }],
  [{ type: ['string', 'null'] }, true, [], { value: null }],
  [{ type: 'boolean' }, false, [], {}],
  [{ type: 'boolean' }, true, [], { value: false }],
  [{ type: 'number' }, false, ['１２.５'], { value: 12.5 }],
  [{ type: 'number' }, false, ['Infinity'], { problem: 'number' }],
  [{ type: 'integer' }, false, ['1.5'], { problem: 'integer' }],
  [{ type: 'array', items: { type: 'integer' } }, false, ['0', '', '2'], { value: [0, 2] }],
  [{ type: 'array', items: { type: 'integer' } }, false, ['1', 'x'], { problem: 'integer' }],
  [{ type: 'object' }, false, ['{"a":'], { problem: 'json' }],
])('reads %j (required: %j) from %j', (property, required, entry, reading) => {
  expect(readEntry(fieldOf(property, required), entry)).toEqual(reading)
})

it.each<[JsonValue, JsonValue]>([
  [{ type: 'boolean' }, false],
  [{ type: 'number' }, 0],
  [{ enum: ['1', 1] }, 1],
  [{ type: 'array', items: { enum: ['a', 'b'] } }, ['b']],
  [{}, 'text'],
  [{ type: 'object' }, { rows: [1, null] }],
])('gives back what a %j field was given', (property, value) => {
  const field = fieldOf(property)
  expect(valuesOf([field], [readEntry(field, entryOf(field, value))])).toEqual({ a: value })
})
