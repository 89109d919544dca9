import type { InjectionKey } from 'vue'
import type { Source } from '@/api/types'

/** What the numbers in the reply that is being drawn stand for. */
export const sourcesKey: InjectionKey<() => Source[]> = Symbol('sources')
