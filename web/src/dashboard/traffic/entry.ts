import type { TrafficEntry } from '@/api/types'
import { t } from './text'

/** Where admins may not read, the start of the id tells conversations apart. */
export const titleOf = ({ id, title }: TrafficEntry) => title || t('untitled', { id: id.slice(0, 8) })
