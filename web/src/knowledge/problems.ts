import type { KnowledgeError } from '@/api/types'
import { flawText } from '@/files/problems'
import { language } from '@/i18n'
import { t } from './text'

/** Why a document or a search failed, in the user's language. A provider's own words stay as they are. */
export function problemText(problem: KnowledgeError): string {
  if (problem.code !== 'embedding_failed') return t.find(`problem.${problem.code}`) ?? flawText(problem)
  return language.value === 'en' ? problem.message : `${t('problem.embedding_failed')} (${problem.message})`
}
