import { inject, provide, type InjectionKey, type ShallowRef } from 'vue'
import type { ToolCallDetails } from '@/api/types'
import type { Thread } from './thread'

/** How someone who is not its owner reads a conversation. They can change nothing in it, and open none of its files. */
export interface Onlooker {
  /** Follows a worker's transcript. */
  useThread: (id: () => string) => ShallowRef<Thread>
  fetchCall: (id: string) => Promise<ToolCallDetails>
}

const key: InjectionKey<Onlooker | undefined> = Symbol('onlooker')

/** Makes the messages below a component read-only. */
export function provideOnlooker(onlooker: Onlooker): void {
  provide(key, onlooker)
}

/** Undefined in the user's own chat. */
export function useOnlooker(): Onlooker | undefined {
  return inject(key, undefined)
}
