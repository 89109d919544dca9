import { computed } from 'vue'
import { useInstance } from '@/shell/instance'
import { formatNumber } from '@/i18n/format'
import { t } from '../text'

/** The count is shown from this share of the limit on. */
const WARN_FROM = 0.9

/** Whether a text can be sent, and a note on its length when that is near or past the limit. */
export function useLengthLimit(text: () => string) {
  const instance = useInstance()
  const limit = computed(() => instance.info?.max_message_length ?? Infinity)
  // The server counts code points, of which an emoji is one.
  const length = computed(() => text().replace(/[\u{10000}-\u{10ffff}]/gu, '.').length)
  const isTooLong = computed(() => length.value > limit.value)
  const note = computed(() => {
    if (length.value < limit.value * WARN_FROM) return ''
    const values = { length: formatNumber(length.value), limit: formatNumber(limit.value) }
    return t(isTooLong.value ? 'composer.tooLong' : 'composer.length', values)
  })
  return { isTooLong, note, isSendable: computed(() => text().trim() !== '' && !isTooLong.value) }
}
