import type { components } from '@/api/schema.gen'

type Schemas = components['schemas']

export type Definition = Schemas['Definition']
export type RowDiff = Schemas['RowDiff']
export type Run = Schemas['Run']
export type RunDetails = Schemas['RunDetails']
export type RunFile = NonNullable<Schemas['RunFile']>
export type RunStep = Schemas['RunStep']
export type SheetDiff = Schemas['SheetDiff']
export type Verdict = Schemas['ReviewVerdict']
