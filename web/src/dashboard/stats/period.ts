const DAY = 86_400_000

/** Days in UTC, with both ends. */
export type Period = Record<'from' | 'to', string>

export function lastDays(days: number): Period {
  const ago = (count: number) => new Date(Date.now() - count * DAY).toISOString().slice(0, 10)
  return { from: ago(days - 1), to: ago(0) }
}
