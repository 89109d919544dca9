import type { Approval } from '@/api/types'
import { language } from '@/i18n'
import { visible } from '@/tools/exact'
import { t } from './text'

const PERIODS = ['hour', 'day', 'week', 'month', 'year'] as const

/** A price in the user's language. It is never rounded, and what can't be formatted shows as it came. */
export function formatPrice({ amount, currency, per }: NonNullable<Approval['price']>): string {
  const isPlain = /^\d+(\.\d{1,20})?$/.test(amount) && /^[a-z]{3}$/i.test(currency)
  const price = isPlain
    ? new Intl.NumberFormat(language.value, { style: 'currency', currency, maximumFractionDigits: 20 }).format(
        amount as `${number}`,
      )
    : visible(`${amount} ${currency}`)
  if (!per) return price
  const period = PERIODS.find((known) => known === per)
  return t('price.recurring', { price, period: period ? t(`price.${period}`) : visible(per) })
}
