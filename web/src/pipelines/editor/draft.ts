import type { Pipeline, ToolChoice } from '@/api/types'
import { t } from '../text'
import type { Definition } from '../types'

export const MAX_STEPS = 20
export const MAX_TEXT = 20_000

export interface StepDraft {
  /** Stays the same when steps are moved. */
  key: number
  name: string
  prompt: string
  review: boolean
  tools?: ToolChoice
}

export interface Draft extends Required<Omit<Definition, 'steps'>> {
  steps: StepDraft[]
}

let lastKey = 0

export function newStep(step: Partial<StepDraft> = {}): StepDraft {
  return { name: '', prompt: '', review: false, ...step, key: ++lastKey }
}

export function draftOf(from: Partial<Pipeline> = {}): Draft {
  const { name = '', context = '', model = '', tools = {}, knowledge_base_ids = [], steps = [{}] } = from
  return { name, context, model, tools, knowledge_base_ids, steps: steps.map((step) => newStep(step)) }
}

export function example(): Draft {
  const steps = (['tidy', 'classify', 'sort'] as const).map((step) => ({
    name: t(`example.${step}.name`),
    prompt: t(`example.${step}.prompt`),
    review: step === 'classify',
  }))
  return draftOf({ name: t('example.name'), context: t('example.context'), steps })
}

export function definitionOf(draft: Draft): Definition {
  return { ...draft, steps: draft.steps.map(({ name, prompt, review, tools }) => ({ name, prompt, review, tools })) }
}
