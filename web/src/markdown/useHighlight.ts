import { computed, onScopeDispose, shallowRef, watch } from 'vue'
import { highlight, type Span } from './highlight'

/** Code past this length stays uncoloured: each colour is an element on the page. */
const MAX_HIGHLIGHTED_LENGTH = 60_000

interface Source {
  code: string
  language: string
  isGrowing: boolean
}

interface Coloured {
  text: string
  language: string
  batches: Span[][]
}

/**
 * Colours code as it grows. Whole lines move from `rest` to `batches`, and a batch never changes,
 * so a long listing costs the page only its new lines.
 */
export function useHighlight(source: Source) {
  const coloured = shallowRef<Coloured>()
  const valid = computed(() => {
    const { value } = coloured
    return value?.language === source.language && source.code.startsWith(value.text) ? value : undefined
  })
  const wanted = computed(() => {
    const { code, isGrowing } = source
    if (!isGrowing && code.length <= MAX_HIGHLIGHTED_LENGTH) return code
    return code.slice(0, Math.max(0, code.lastIndexOf('\n', MAX_HIGHLIGHTED_LENGTH)))
  })
  let isBusy = false
  let isGone = false

  async function catchUp(): Promise<void> {
    const [text, { language }] = [wanted.value, source]
    if (isBusy || isGone || !language || text.length <= (valid.value?.text.length ?? 0)) return
    const former = valid.value && text[valid.value.text.length] === '\n' ? valid.value : undefined
    isBusy = true
    const spans = await highlight({ code: text, language, fromLine: former ? former.text.split('\n').length : 0 })
    isBusy = false
    if (spans) coloured.value = { text, language, batches: [...(former?.batches ?? []), spans] }
    if (spans || language !== source.language) await catchUp()
  }

  watch([wanted, () => source.language], catchUp, { immediate: true })
  onScopeDispose(() => (isGone = true))

  return {
    batches: computed(() => valid.value?.batches ?? []),
    rest: computed(() => source.code.slice(valid.value?.text.length ?? 0)),
  }
}
