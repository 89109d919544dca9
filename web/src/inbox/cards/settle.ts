import { shallowReactive } from 'vue'
import { ApiError } from '@/api/problem'
import { toast } from '@/ui/toast'
import { useInbox } from '../store'
import { t } from './text'

/**
 * Sends the user's choice on an approval or a question. The card stays until the server has it, so a failure
 * loses nothing that was typed. `pending` names the choice that is on its way.
 */
export function useSettling(id: string) {
  const inbox = useInbox()
  const settling = shallowReactive({
    pending: undefined as string | undefined,
    error: undefined as unknown,
    async run(choice: string, request: () => Promise<unknown>) {
      if (settling.pending) return
      Object.assign(settling, { pending: choice, error: undefined })
      try {
        await request()
        inbox.close(id)
      } catch (error) {
        if (error instanceof ApiError && (error.code === 'already_decided' || error.status === 404)) {
          toast(t('tooLate'), 'danger')
          inbox.close(id)
        } else {
          settling.error = error
        }
      } finally {
        settling.pending = undefined
      }
    },
  })
  return settling
}
