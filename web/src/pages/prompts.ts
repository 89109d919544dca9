import { shallowReactive } from 'vue'
import type { Approval, PageService, Question } from '@/api/types'

/** What the host asks the user on a page's behalf. */
export type Subject =
  | { kind: 'approval'; approval: Approval }
  | { kind: 'question'; question: Question }
  | { kind: 'consent'; service: PageService }
  | { kind: 'link'; url: string }
  | { kind: 'download'; files: File[] }

/** `elsewhere` means that it was settled on the server, as from the inbox. */
export type Choice = 'allow' | 'deny' | 'elsewhere'

export type Prompt = Subject & { key: number; settle: (choice: Choice) => void }

export type Prompts = ReturnType<typeof createPrompts>

/** A page's open prompts, oldest first. Those that are open when the page goes count as denied. */
export function createPrompts(signal: AbortSignal) {
  const open = shallowReactive<Prompt[]>([])
  let count = 0
  signal.addEventListener('abort', () => [...open].forEach(({ settle }) => settle('deny')))

  function ask(subject: Subject): Promise<Choice> {
    if (signal.aborted) return Promise.resolve('deny')
    return new Promise((resolve) => {
      const prompt: Prompt = {
        ...subject,
        key: count++,
        settle(choice) {
          if (open.includes(prompt)) open.splice(open.indexOf(prompt), 1)
          resolve(choice)
        },
      }
      open.push(prompt)
    })
  }
  return { open, ask }
}
