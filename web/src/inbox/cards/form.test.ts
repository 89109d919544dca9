import { expect, it } from 'vitest'
import { toFields, toValues } from './form'

const fieldOf = (property: unknown, required: string[] = []) => toFields({ properties: { x: property }, required })[0]
const titled = [{ const: 'r', title: 'Red' }]
const red = [{ value: 'r', label: 'Red' }]

it.each<[string, unknown, object]>([
  ['a text', { type: 'string', title: 'Name', minLength: 2 }, { kind: 'text', label: 'Name', min: 2, value: '' }],
  ['an address', { type: 'string', format: 'uri' }, { kind: 'url', label: 'x' }],
  [
    'a number with a default of 0',
    { type: 'integer', default: 0, maximum: 9 },
    { kind: 'integer', value: '0', max: 9 },
  ],
  ['a switch', { type: 'boolean', default: true }, { kind: 'boolean', value: true }],
  ['bare options', { type: 'string', enum: ['r'] }, { kind: 'one', options: [{ value: 'r', label: 'r' }] }],
  ['options with enumNames', { type: 'string', enum: ['r'], enumNames: ['Red'] }, { options: red }],
  ['titled options', { type: 'string', oneOf: titled, default: 'r' }, { options: red, value: 'r' }],
  [
    'several options',
    { type: 'array', items: { anyOf: titled }, default: ['r', 'gone'] },
    { options: red, value: ['r'] },
  ],
  ['a default that is no option as none', { type: 'string', enum: ['r'], default: 'g' }, { value: '' }],
  ['nonsense as a text', { type: 7, title: {}, format: 'constructor', enum: 'no' }, { kind: 'text', label: 'x' }],
  ['null as a text', null, { kind: 'text' }],
])('reads %s', (_, property, want) => {
  expect(fieldOf(property)).toMatchObject(want)
})

it.each([undefined, null, 'text', { properties: null }])('finds no fields in %j', (schema) => {
  expect(toFields(schema)).toEqual([])
})

it('sends each value in its type, and leaves out what is empty', () => {
  const properties = {
    name: { type: 'string', default: '007' },
    note: { type: 'string' },
    seats: { type: 'integer', default: 0 },
    price: { type: 'number' },
    window: { type: 'boolean' },
    at: { type: 'string', format: 'date-time', default: '2026-07-01T09:30:00+02:00' },
    meals: { type: 'array', items: { enum: ['veg'] } },
    extras: { type: 'array', items: { enum: ['bag'] } },
  }
  expect(toValues(toFields({ properties, required: ['extras'] }))).toStrictEqual({
    name: '007',
    seats: 0,
    window: false,
    at: '2026-07-01T07:30:00.000Z',
    extras: [],
  })
})
