const multiples: Record<string, number> = { '': 1, k: 1e3, m: 1e6 }

/** Reads a number of tokens as people write it: 32768, 128,000, 128.000, 128k, 1.5M. */
export function parseTokens(text: string): number | undefined {
  const written = text.toLowerCase().replace(/[\s'’_]/g, '')
  if (/^[1-9]\d{0,2}([.,]\d{3})+$/.test(written)) return Number(written.replace(/[.,]/g, ''))
  const [, number = '', unit = ''] = /^(\d+|\d+[.,]\d+(?=[km]))([km]?)$/.exec(written) ?? []
  return Math.round(Number(number.replace(',', '.')) * (multiples[unit] ?? 1)) || undefined
}

/** Reads a price as people write it: 2.5, 2,50, $0.15, 3 $. Prices are small, so a point or comma is always decimal. */
export function parsePrice(text: string): number | undefined {
  const written = text.replace(/[\s$]|usd/gi, '').replace(',', '.')
  return /^(\d+\.?\d*|\.\d+)$/.test(written) ? Number(written) : undefined
}
