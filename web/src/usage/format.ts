import { language } from '@/i18n'
import { formatCost, formatNumber } from '@/i18n/format'
import { t } from './text'

const MINUTE = 60_000

export function formatAmount(unit: 'tokens' | 'cost', amount: number): string {
  return unit === 'cost' ? formatCost(amount) : formatNumber(amount)
}

/** "tomorrow at 9:05 AM", in this browser's time zone. It is rounded up, so that trying at that minute works. */
export function formatLifting(liftsAt: string, now: number): string {
  const at = new Date(Math.ceil(Date.parse(liftsAt) / MINUTE) * MINUTE)
  const time = at.toLocaleTimeString(language.value, { timeStyle: 'short' })
  const day = new Date(now)
  if (at.toDateString() === day.toDateString()) return t('when.today', { time })
  day.setDate(day.getDate() + 1)
  if (at.toDateString() === day.toDateString()) return t('when.tomorrow', { time })
  return t('when.later', { time, day: at.toLocaleDateString(language.value, { day: 'numeric', month: 'long' }) })
}
