import type { Preset, Provider, ProviderSettings } from '@/api/types'

export interface Header {
  name: string
  value: string
}

/** A provider as its form holds it. A saved key or header stays masked, which the server reads as "unchanged". */
export interface Draft {
  name: string
  baseUrl: string
  apiKey: string
  headers: Header[]
  maxTokensField: Provider['max_tokens_field']
}

export function draftOf(provider: Provider): Draft {
  return {
    name: provider.name,
    baseUrl: provider.base_url,
    apiKey: provider.api_key,
    headers: Object.entries(provider.headers).map(([name, value]) => ({ name, value })),
    maxTokensField: provider.max_tokens_field,
  }
}

/** A second provider of one kind starts as "OpenAI 2". */
export function newDraft(preset: Preset, existing: Provider[]): Draft {
  const taken = new Set(existing.map(({ name }) => name.toLowerCase()))
  let name = preset.name
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${preset.name} ${number}`
  return { name, baseUrl: preset.base_url, apiKey: '', headers: [], maxTokensField: '' }
}

export function settingsOf(draft: Draft): ProviderSettings {
  const headers = draft.headers.filter(({ name, value }) => name || value)
  return {
    name: draft.name,
    base_url: draft.baseUrl,
    api_key: draft.apiKey,
    headers: Object.fromEntries(headers.map(({ name, value }) => [name, value])),
    max_tokens_field: draft.maxTokensField,
  }
}
