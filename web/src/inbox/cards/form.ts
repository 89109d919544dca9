// Turns the flat JSON Schema of an MCP elicitation into fields, and what was entered into values.
// A service wrote the schema, so nothing in it is taken on trust.

export interface Option {
  value: string
  label: string
}

interface Common {
  name: string
  label: string
  hint?: string
  required: boolean
  /** The bounds of a number, of a text's length, or of how many options are picked. */
  min?: number
  max?: number
}

/** A field, and what it holds now. */
export type Field = Common &
  (
    | { kind: 'text' | 'email' | 'url' | 'date' | 'datetime-local' | 'number' | 'integer'; value: string }
    | { kind: 'boolean'; value: boolean }
    | { kind: 'one'; value: string; options: Option[] }
    | { kind: 'many'; value: string[]; options: Option[] }
  )

const FORMATS = new Map<unknown, 'email' | 'url' | 'date' | 'datetime-local'>([
  ['email', 'email'],
  ['uri', 'url'],
  ['date', 'date'],
  ['date-time', 'datetime-local'],
])

const record = (value: unknown) => (typeof value === 'object' && value ? (value as Record<string, unknown>) : {})
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const text = (value: unknown) => (typeof value === 'string' ? value : undefined)
const number = (value: unknown) => (typeof value === 'number' ? value : undefined)

/** The schema's fields in its order, holding their defaults. */
export function toFields(schema: unknown): Field[] {
  const { properties, required } = record(schema)
  return Object.entries(record(properties)).map(([name, property]) =>
    toField(name, record(property), list(required).includes(name)),
  )
}

function toField(name: string, property: Record<string, unknown>, required: boolean): Field {
  const common = { name, required, label: text(property.title) || name, hint: text(property.description) }
  const bounds = (min: string, max: string) => ({ ...common, min: number(property[min]), max: number(property[max]) })
  const { type, default: initial } = property

  if (type === 'boolean') return { ...common, kind: type, value: initial === true }
  if (type === 'number' || type === 'integer') {
    return { ...bounds('minimum', 'maximum'), kind: type, value: String(number(initial) ?? '') }
  }
  if (type === 'array') {
    const options = toOptions(record(property.items))
    const value = options.map((option) => option.value).filter((option) => list(initial).includes(option))
    return { ...bounds('minItems', 'maxItems'), kind: 'many', options, value }
  }
  const options = toOptions(property)
  if (options.length) {
    return { ...common, kind: 'one', options, value: options.find(({ value }) => value === initial)?.value ?? '' }
  }
  const kind = FORMATS.get(property.format) ?? 'text'
  const value = text(initial) ?? ''
  return { ...bounds('minLength', 'maxLength'), kind, value: kind === 'datetime-local' ? localTime(value) : value }
}

/** MCP has three ways to list options: bare, with `enumNames`, and as titled constants. */
function toOptions(schema: Record<string, unknown>): Option[] {
  const bare = list(schema.enum).map((value, index) => ({ const: value, title: list(schema.enumNames)[index] }))
  return [...bare, ...list(schema.oneOf ?? schema.anyOf).map(record)].flatMap((option) =>
    typeof option.const === 'string' ? { value: option.const, label: text(option.title) || option.const } : [],
  )
}

function localTime(time: string): string {
  const date = new Date(time)
  if (Number.isNaN(date.getTime())) return ''
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

/** What the service is sent. A field that was left empty is left out. */
export function toValues(fields: Field[]): Record<string, unknown> {
  return Object.fromEntries(
    fields.flatMap((field): [string, unknown][] => {
      if (field.kind === 'boolean') return [[field.name, field.value]]
      if (field.kind === 'many') return field.value.length || field.required ? [[field.name, field.value]] : []
      if (field.value === '') return []
      if (field.kind === 'number' || field.kind === 'integer') return [[field.name, Number(field.value)]]
      return [[field.name, field.kind === 'datetime-local' ? new Date(field.value).toISOString() : field.value]]
    }),
  )
}
