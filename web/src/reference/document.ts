/** The parts of an OpenAPI 3.1 document that the reference draws. */
export interface OpenApi {
  info: { title: string; version: string; description?: string }
  paths: Record<string, Record<string, Declaration>>
  components?: { schemas?: Record<string, Schema> }
}

export interface Schema {
  $ref?: string
  type?: string | string[]
  format?: string
  description?: string
  enum?: unknown[]
  default?: unknown
  minimum?: number
  maximum?: number
  maxLength?: number
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  oneOf?: Schema[]
  anyOf?: Schema[]
}

interface Content {
  description?: string
  content?: Record<string, { schema?: Schema }>
}

interface Declaration {
  operationId: string
  summary?: string
  description?: string
  tags?: string[]
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[]
  requestBody?: Content
  responses?: Record<string, Content>
  'x-access'?: string
}

export interface Operation extends Declaration {
  method: string
  path: string
}

/** What most scripts come for. */
const leadingTags = ['conversation', 'message', 'event', 'model']

/** The operations under their first tag. After the leading tags, the order is alphabetical. */
export function groupOperations(document: OpenApi): Map<string, Operation[]> {
  const groups = new Map<string, Operation[]>()
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const [method, declaration] of Object.entries(methods)) {
      const tag = declaration.tags?.[0] ?? document.info.title
      groups.set(tag, [...(groups.get(tag) ?? []), { ...declaration, method: method.toUpperCase(), path }])
    }
  }
  const rank = (tag: string) => [...leadingTags, tag].indexOf(tag)
  return new Map([...groups].sort(([a], [b]) => rank(a) - rank(b) || a.localeCompare(b)))
}

export const schemaOf = (body?: Content) => Object.values(body?.content ?? {})[0]?.schema

const nameOf = (ref: string) => ref.slice(ref.lastIndexOf('/') + 1)

/** The schema that has the fields, behind references, lists and "or null". */
export function objectOf(document: OpenApi, schema?: Schema): Schema | undefined {
  if (!schema || schema.properties) return schema
  if (schema.$ref) return objectOf(document, document.components?.schemas?.[nameOf(schema.$ref)])
  return objectOf(document, schema.items ?? (schema.oneOf ?? schema.anyOf)?.find(({ type }) => type !== 'null'))
}

/** A type as TypeScript would write it: `Message[]`, `"api" | "mcp"`, `uuid | null`. */
export function typeName(schema: Schema = {}): string {
  if (schema.$ref) return nameOf(schema.$ref)
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ')
  const choices = schema.oneOf ?? schema.anyOf
  if (choices) return choices.map((choice) => typeName(choice)).join(' | ')
  return [schema.type ?? 'any']
    .flat()
    .map((type) => {
      if (type === 'array') return `${typeName(schema.items)}[]`
      return type === 'string' ? (schema.format ?? type) : type
    })
    .join(' | ')
}
