import { objectOf, schemaOf, type OpenApi, type Operation, type Schema } from './document'

const blanks: Record<string, unknown> = { string: '…', integer: 0, number: 0, boolean: false, array: [] }

function sample(document: OpenApi, schema: Schema = {}): unknown {
  const given = schema.default ?? schema.enum?.[0] ?? blanks[[schema.type].flat()[0] ?? '']
  if (given !== undefined) return given
  const { required = [], properties = {} } = objectOf(document, schema) ?? {}
  return Object.fromEntries(required.map((name) => [name, sample(document, properties[name])]))
}

/** A curl command with the fields that the operation requires. */
export function curlExample(document: OpenApi, operation: Operation, baseUrl: string): string {
  const body = schemaOf(operation.requestBody)
  return [
    `curl ${operation.method === 'GET' ? '' : `-X ${operation.method} `}'${baseUrl}${operation.path}'`,
    operation['x-access'] !== 'anyone' && '-H "Authorization: Bearer $TOKEN"',
    body && `--json '${JSON.stringify(sample(document, body))}'`,
  ]
    .filter(Boolean)
    .join(' \\\n  ')
}
