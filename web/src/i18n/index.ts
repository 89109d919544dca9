import { computed } from 'vue'
import { createI18n } from 'vue-i18n'

export type Language = 'en' | 'de'

interface Messages {
  [key: string]: string | Messages
}

type Key<M> = { [K in keyof M & string]: M[K] extends string ? K : `${K}.${Key<M[K]>}` }[keyof M & string]

const storageKey = 'planchat.language'

const { global: i18n } = createI18n<Messages, Language, false>({
  legacy: false,
  locale: resolve(localStorage.getItem(storageKey)),
  fallbackLocale: 'en',
})

/** The language that the UI speaks now. */
export const language = computed<Language>(() => (i18n.locale.value === 'de' ? 'de' : 'en'))

function resolve(choice: string | null): Language {
  for (const wanted of [choice, ...navigator.languages]) {
    const base = wanted?.split('-')[0]
    if (base === 'en' || base === 'de') return base
  }
  return 'en'
}

/** Switches the language, and remembers it for the pages shown before sign-in. */
export function setLanguage(choice: Language | 'auto') {
  i18n.locale.value = resolve(choice)
  localStorage.setItem(storageKey, choice)
}

/**
 * Gives a feature its `t`, with checked keys. The messages load with the feature's code, not with the first page.
 * A `count` among the values picks the plural form.
 */
export function defineText<M extends Messages>(feature: string, en: M, de: NoInfer<M>) {
  i18n.mergeLocaleMessage<Messages>('en', { [feature]: en })
  i18n.mergeLocaleMessage<Messages>('de', { [feature]: de })
  const t = (key: Key<M>, values: Record<string, string | number> = {}) => i18n.t(`${feature}.${key}`, values)
  /** For keys that come from the server: undefined where there is no such message. */
  t.find = (key: string) => (i18n.te(`${feature}.${key}`) ? i18n.t(`${feature}.${key}`) : undefined)
  return t
}

/** Picks the current language from a text that the operator wrote. */
export function localized(text: { en: string; de?: string }): string {
  return text[language.value] || text.en
}
