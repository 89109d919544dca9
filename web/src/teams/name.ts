import type { Team } from '@/api/types'
import { t } from './text'

/** A personal team is named in the user's language. */
export const teamName = (team: Team) => (team.personal ? t('personal') : team.name)
