import { computed, shallowRef } from 'vue'

/** How many messages are drawn at a time, in each direction. */
const STEP = 25

export type Stretch<T extends { id: string }> = ReturnType<typeof useStretch<T>>

/**
 * The part of the loaded messages that is drawn. That is all of them until a link leads far back,
 * where drawing the thousands in between would take seconds.
 */
export function useStretch<T extends { id: string }>(messages: () => T[]) {
  // An end that is not set, or that has left with its branch, is open.
  const firstId = shallowRef<string>()
  const lastId = shallowRef<string>()
  /** Drawn in the place of the loaded messages, while those are on their way back to a linked one. */
  const standIn = shallowRef<T[]>()
  const placeOf = (id?: string) => (id ? messages().findIndex((message) => message.id === id) : -1)
  const from = computed(() => Math.max(placeOf(firstId.value), 0))
  const to = computed(() => placeOf(lastId.value) + 1 || messages().length)
  const hasLater = computed(() => !!standIn.value || to.value < messages().length)

  const startAt = (place: number) => (firstId.value = messages()[Math.max(place, 0)]?.id)
  const endAt = (place: number) => (lastId.value = place < messages().length - 1 ? messages()[place]?.id : undefined)

  return {
    standIn,
    shown: computed(() => standIn.value ?? messages().slice(from.value, to.value)),
    hasEarlier: computed(() => from.value > 0),
    hasLater,
    extendEarlier: () => firstId.value && startAt(from.value - STEP),
    extendLater: () => hasLater.value && endAt(to.value + STEP),
    /** Keeps messages that are about to be loaded from being drawn. */
    holdStart: () => startAt(from.value),
    around(id: string) {
      startAt(placeOf(id) - STEP)
      endAt(placeOf(id) + STEP)
    },
    toEnd() {
      if (hasLater.value) startAt(messages().length - 2 * STEP)
      lastId.value = standIn.value = undefined
    },
  }
}
