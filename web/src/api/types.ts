import type { components } from './schema.gen'

type Schemas = components['schemas']

export type AppLink = Schemas['AppLink']
export type Conversation = Schemas['Conversation']
export type Instance = Schemas['Instance']
export type Message = Schemas['Message']
export type Model = Schemas['Model']
export type Part = Schemas['Part']
export type Preset = Schemas['Preset']
export type Provider = Schemas['Provider']
export type ProviderModel = Schemas['ProviderModel']
export type ProviderModelChange = Schemas['ProviderModelChange']
export type ProviderSettings = Schemas['ProviderChange']
export type Token = Schemas['Token']
export type User = Schemas['User']
