import { createCssVariablesTheme, createHighlighterCore } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import { bundledLanguages, type BundledLanguage } from 'shiki/langs'
import type { HighlightJob, Span } from './highlight'
import { serveJobs } from './jobs'

const MAX_LINE_LENGTH = 2_000

const theme = createCssVariablesTheme({ name: 'code', variablePrefix: '--code-' })
const loading = createHighlighterCore({ themes: [theme], engine: createJavaScriptRegexEngine({ forgiving: true }) })

async function spansOf({ code, language, fromLine }: HighlightJob): Promise<Span[] | undefined> {
  if (!Object.hasOwn(bundledLanguages, language)) return undefined
  const highlighter = await loading
  await highlighter.loadLanguage(bundledLanguages[language as BundledLanguage])
  return highlighter
    .codeToTokensBase(code, {
      lang: language,
      theme: 'code',
      tokenizeMaxLineLength: MAX_LINE_LENGTH,
      tokenizeTimeLimit: 2_000,
    })
    .flatMap((line, index) => {
      if (index < fromLine) return []
      const spans = line.map(({ content, color }) => ({ text: content, color }))
      return index === 0 ? spans : [{ text: '\n' }, ...spans]
    })
}

serveJobs(spansOf)
