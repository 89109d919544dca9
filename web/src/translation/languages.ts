import { language } from '@/i18n'
import { t } from './text'

/** As a source, it leaves the language to the model. */
export const DETECT = 'auto'

export const languages = 'en es fr de it pt ru zh-Hans zh-Hant ja ko ar hi bn tr nl pl vi th'.split(' ')

/** A language's name, by default in the UI's language. */
export function nameOf(code: string, inLanguage: string = language.value): string {
  if (code === DETECT) return t('detect')
  // Browsers disagree on "Simplified Chinese" and "Chinese, Simplified", and the two should sort together.
  const ours = inLanguage === language.value ? t.find(`languages.${code}`) : undefined
  return ours ?? new Intl.DisplayNames(inLanguage, { type: 'language' }).of(code) ?? code
}

/** The attributes of an element whose text is in this language. */
export function writtenIn(code: string) {
  if (code === DETECT) return { dir: 'auto' }
  return { lang: code, dir: code === 'ar' ? 'rtl' : 'ltr' }
}
