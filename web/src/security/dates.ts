import { formatAgo } from '@/i18n/format'
import { t } from './text'

/** When a token or a passkey was made, and when it was last used. */
export function datesOf({ created_at, last_used_at }: { created_at: string; last_used_at: string | null }): string[] {
  return [
    t('created', { when: formatAgo(created_at) }),
    last_used_at ? t('used', { when: formatAgo(last_used_at) }) : t('unused'),
  ]
}
