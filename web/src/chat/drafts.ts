import { shallowReactive } from 'vue'

const joined = (...texts: string[]) => texts.filter(Boolean).join('\n\n')

/** What a user has typed and not sent, by conversation. It survives a reload, and so does text on its way. */
export class Drafts {
  private readonly typed = shallowReactive(new Map<string, string>())
  private readonly sending = new Set<{ key: string; text: string }>()

  constructor(private readonly userId: string) {}

  get(key: string): string {
    return this.typed.get(key) ?? sessionStorage.getItem(this.storageKey(key)) ?? ''
  }

  set(key: string, text: string): void {
    this.typed.set(key, text)
    const onItsWay = [...this.sending].filter((sent) => sent.key === key).map((sent) => sent.text)
    const kept = joined(...onItsWay, text)
    try {
      if (kept) sessionStorage.setItem(this.storageKey(key), kept)
      else sessionStorage.removeItem(this.storageKey(key))
    } catch {
      // With the storage full, the draft still lasts as long as the tab.
    }
  }

  /** Empties a draft into `send`. If that fails, the text comes back, ahead of anything typed since. */
  async submit(key: string, send: (text: string) => Promise<void>): Promise<void> {
    const sent = { key, text: this.get(key) }
    let returned = sent.text
    this.sending.add(sent)
    this.set(key, '')
    try {
      await send(sent.text)
      returned = ''
    } finally {
      this.sending.delete(sent)
      this.set(key, joined(returned, this.get(key)))
    }
  }

  private storageKey(key: string): string {
    return `planchat.draft.${this.userId}.${key}`
  }
}
