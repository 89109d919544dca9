import type { Conversation } from '@/api/types'
import { t } from './text'

/** A conversation has no title of its own until its first message. */
export function titleOf(conversation: Conversation): string {
  return conversation.title || t('untitled')
}
