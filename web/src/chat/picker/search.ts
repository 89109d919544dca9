import type { Model } from '@/api/types'
import { t } from '../text'

const simplified = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** The models that hold every word of the query, by provider. Case and punctuation don't count: "gpt4o" finds "GPT-4o". */
export function searchModels(models: Model[], query: string): [provider: string, models: Model[]][] {
  const words = query.split(/\s+/).map(simplified)
  const groups = new Map<string, Model[]>()
  for (const model of models) {
    const text = `${simplified(model.ref)} ${simplified(model.name)}`
    if (!words.every((word) => text.includes(word))) continue
    // A personal provider may share its name with one for everyone.
    const provider = model.personal ? t('picker.personal', { provider: model.provider }) : model.provider
    const group = groups.get(provider) ?? []
    group.push(model)
    groups.set(provider, group)
  }
  return [...groups]
}
