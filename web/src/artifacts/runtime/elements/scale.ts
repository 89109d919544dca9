// The arithmetic of charts.

/** Round values for an axis that covers zero and all the values, in about four steps. */
export function ticksFor(values: number[]): number[] {
  const low = values.reduce((a, b) => Math.min(a, b), 0)
  const high = values.reduce((a, b) => Math.max(a, b), 0)
  const rough = (high - low) / 4 || 0.25
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough) ?? 10)
  const first = Math.floor(low / step)
  const count = Math.max(1, Math.ceil(high / step) - first)
  return Array.from({ length: count + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)))
}

/** Where a value begins and ends on the axis. */
export type Span = [from: number, to: number]

/** Each series' spans. Stacked, the positive values pile up from zero and the negative ones down. A gap stays one. */
export function spansOf(series: (number | undefined)[][], isStacked: boolean): (Span | undefined)[][] {
  const above: number[] = []
  const below: number[] = []
  return series.map((values) =>
    values.map((value, i): Span | undefined => {
      if (value === undefined) return undefined
      const pile = value < 0 ? below : above
      const from = isStacked ? (pile[i] ?? 0) : 0
      pile[i] = from + value
      return [from, from + value]
    }),
  )
}

/** The runs of a list between its gaps. */
export function runsOf<T>(items: (T | undefined)[]): T[][] {
  const runs: T[][] = [[]]
  for (const item of items) {
    if (item === undefined) runs.push([])
    else runs.at(-1)?.push(item)
  }
  return runs.filter((run) => run.length > 0)
}

export interface Series {
  name: string
  values: (number | undefined)[]
}

export const colourOf = (index: number) => `var(--chart-${(index % 6) + 1})`
