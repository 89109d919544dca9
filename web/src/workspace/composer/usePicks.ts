import { computed } from 'vue'
import { Drafts } from '@/chat/drafts'
import type { Thread } from '@/chat/thread'
import type { Picks } from './picks'

/** What the palettes have picked in the open chat. It is kept as a draft is, so it survives a reload. */
export function usePicks(thread: () => Thread, userId: string) {
  const drafts = new Drafts(userId)
  const keyOf = ({ id, phase, place }: Thread) => `picks.${phase.value === 'new' ? (place.assistant_id ?? 'new') : id}`
  const read = (key: string) => JSON.parse(drafts.get(key) || '{}') as Picks
  const write = (key: string, picks: Picks) =>
    drafts.set(key, picks.assistant || picks.prompt ? JSON.stringify(picks) : '')

  const picks = computed({ get: () => read(keyOf(thread())), set: (now) => write(keyOf(thread()), now) })

  /** Empties the picks while `send` runs. If that fails, they come back, unless others were made since. */
  async function spend(send: () => Promise<void>): Promise<void> {
    const key = keyOf(thread())
    const spent = read(key)
    const sending = send()
    write(key, {})
    await sending.catch((failure: unknown) => {
      write(key, { ...spent, ...read(key) })
      throw failure
    })
  }

  return { picks, spend }
}
