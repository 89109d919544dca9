const fold = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()

/**
 * The items whose texts hold every word of the query, whatever the case and accents.
 * Those whose first text is the query come first, then those where it starts with it, then those where it holds it.
 */
export function matching<Item>(items: readonly Item[], query: string, textsOf: (item: Item) => string[]): Item[] {
  const wanted = fold(query).trim()
  if (!wanted) return [...items]
  const words = wanted.split(/\s+/)
  return items
    .map((item) => ({ item, texts: textsOf(item).map(fold) }))
    .filter(({ texts }) => words.every((word) => texts.some((text) => text.includes(word))))
    .map(({ item, texts: [name = ''] }) => {
      const fits = [name === wanted, name.startsWith(wanted), name.includes(wanted)]
      return { item, rank: fits.filter(Boolean).length }
    })
    .sort((a, b) => b.rank - a.rank)
    .map(({ item }) => item)
}
