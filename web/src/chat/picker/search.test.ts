import { expect, it } from 'vitest'
import type { Model } from '@/api/types'
import { searchModels } from './search'

const models = [
  ['openai', 'gpt-4o', 'GPT-4o'],
  ['local', 'qwen3:8b', 'Qwen 3'],
  ['openai', 'gpt-4o-mini', 'GPT-4o mini'],
].map(([provider, id, name]) => ({ provider, id, name, ref: `${provider}/${id}` }) as Model)

it.each([
  ['', 'openai: GPT-4o, GPT-4o mini; local: Qwen 3'],
  [' MINI gpt4o ', 'openai: GPT-4o mini'],
  ['local 8b', 'local: Qwen 3'],
  ['claude', ''],
])('finds the models for “%s”, by provider', (query, want) => {
  const groups = searchModels(models, query).map(
    ([provider, group]) => `${provider}: ${group.map(({ name }) => name).join(', ')}`,
  )
  expect(groups.join('; ')).toBe(want)
})
