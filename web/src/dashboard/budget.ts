import type { OwnLimit, UserBudget } from '@/api/types'

/** One period and unit of a user's budget, as it is edited. */
export interface LimitDraft extends Pick<OwnLimit, 'per' | 'unit'> {
  mode: 'default' | 'own' | 'none'
  typed: string
  standard?: number
  used?: number
}

export function draftsOf(budget: UserBudget): LimitDraft[] {
  return (['tokens', 'cost'] as const).flatMap((unit) =>
    (['hour', 'day', 'month'] as const).map((per): LimitDraft => {
      const same = (limit: OwnLimit) => limit.per === per && limit.unit === unit
      const own = budget.own.find(same)
      const standard = budget.defaults.find(same)?.amount
      const mode = !own ? 'default' : own.amount === null ? 'none' : 'own'
      const amount = own?.amount ?? standard
      const typed = amount === undefined ? '' : amount.toFixed(unit === 'cost' ? 2 : 0)
      return { per, unit, mode, typed, standard, used: budget.in_force.find(same)?.used }
    }),
  )
}

/** Reads an amount in English or German writing: a mark before three digits groups them. Undefined if it is none. */
export function readAmount(typed: string, unit: OwnLimit['unit']): number | undefined {
  const match = /^(\d*|[1-9]\d{0,2}(?:[.,']\d{3})+)(?:[.,](\d{1,2}))?$/.exec(typed.replace(/[\s$]/g, ''))
  const [, whole = '', cents] = match ?? []
  const amount = Number(`0${whole.replace(/\D/g, '')}.${cents ?? '0'}`)
  return amount > 0 && (unit === 'cost' || !cents) ? amount : undefined
}
