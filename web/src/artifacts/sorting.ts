// The order of rows, in the spreadsheet and in a page's tables alike.

export interface Order {
  column: number
  direction: 'ascending' | 'descending'
}

/** A column's header goes through ascending, descending, and the order that the rows came in. */
export function nextOrder(order: Order | undefined, column: number): Order | undefined {
  if (order?.column !== column) return { column, direction: 'ascending' }
  return order.direction === 'ascending' ? { column, direction: 'descending' } : undefined
}

const amount = /^([-+−]?)\p{Sc}?\s?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?\s?[%\p{Sc}]?$/u

/** The number that a cell reads as, also with a currency, a percent sign or commas between thousands. */
export function numberIn(cell: unknown): number | undefined {
  if (typeof cell === 'number') return cell
  const [, sign, whole, fraction = ''] = (typeof cell === 'string' && amount.exec(cell.trim())) || []
  if (!whole) return undefined
  return Number(whole.replaceAll(',', '') + fraction) * (sign && sign !== '+' ? -1 : 1)
}

/** Any value as text. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** Whether a column has numbers and nothing else, and so lines up on the right. */
export function isNumeric(cells: unknown[]): boolean {
  const filled = cells.filter((cell) => textOf(cell) !== '')
  return filled.length > 0 && filled.every((cell) => numberIn(cell) !== undefined)
}

/** Sorts a copy. Numbers come before text, and empty cells last in either direction. */
export function sorted<Row>(
  rows: Row[],
  order: Order | undefined,
  cellOf: (row: Row, column: number) => unknown,
  locale: string,
): Row[] {
  if (!order) return rows
  const collator = new Intl.Collator(locale, { numeric: true })
  const sign = order.direction === 'ascending' ? 1 : -1
  const keyed = rows.map((row) => {
    const cell = cellOf(row, order.column)
    return { row, text: textOf(cell), number: numberIn(cell) }
  })
  keyed.sort((a, b) => {
    if (!a.text || !b.text) return Number(!a.text) - Number(!b.text)
    if (a.number !== undefined && b.number !== undefined) return sign * (a.number - b.number)
    return sign * (Number(a.number === undefined) - Number(b.number === undefined) || collator.compare(a.text, b.text))
  })
  return keyed.map(({ row }) => row)
}
