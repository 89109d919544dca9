import { inject, nextTick, onBeforeUnmount, provide, type InjectionKey } from 'vue'

type Target = () => HTMLElement | null | undefined

const key: InjectionKey<Target> = Symbol('focus fallback')

/** Names where the focus goes when the last card below this component is settled. */
export function provideFocusFallback(target: Target): void {
  provide(key, target)
}

/** When a card goes while it has the focus, hands that to the next card, and never to one of its buttons. */
export function useFocusHandover(card: Target): void {
  const fallback = inject(key, undefined)
  onBeforeUnmount(() => {
    const leaving = card()
    if (!leaving?.contains(document.activeElement)) return
    const cards = [...(leaving.closest('[role=dialog], main')?.querySelectorAll<HTMLElement>('[data-request]') ?? [])]
    const next = cards[cards.indexOf(leaving) + 1]
    void nextTick(() => (next ?? fallback?.())?.focus({ preventScroll: !next }))
  })
}
