import type { Model } from '@/api/types'

const simplified = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** The models that hold every word of the query, by provider. Case and punctuation don't count: "gpt4o" finds "GPT-4o". */
export function searchModels(models: Model[], query: string): [provider: string, models: Model[]][] {
  const words = query.split(/\s+/).map(simplified)
  const groups = new Map<string, Model[]>()
  for (const model of models) {
    const text = `${simplified(model.ref)} ${simplified(model.name)}`
    if (!words.every((word) => text.includes(word))) continue
    const group = groups.get(model.provider) ?? []
    group.push(model)
    groups.set(model.provider, group)
  }
  return [...groups]
}
