import runtime from 'virtual:page-runtime'
import type { ArtifactVersion } from '@/api/types'
import { language } from '@/i18n'
import { isDark } from '@/ui/theme'
import tokens from '@/ui/tokens.css?raw'
import type { Boot, State } from '../runtime/boot'
import { t } from '../text'

/** A downloaded page has no frame to carry a policy, and should reach no more than it did in the chat. */
const STANDALONE_POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; form-action 'none'"

const escaped = (text: string) => text.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`)

/**
 * A page's whole document. What it needs is there before its first script runs: the design, the elements and its state.
 * The content may be a fragment or a document of its own, whose second head the parser folds into the body.
 */
export function pageDocument(
  version: Pick<ArtifactVersion, 'title' | 'content'>,
  state: State,
  { standalone = false } = {},
): string {
  const boot: Boot = { state, words: { empty: t('page.empty'), sent: t('page.sent'), offline: t('page.offline') } }
  return [
    `<!doctype html><html lang="${language.value}" data-theme="${isDark.value ? 'dark' : 'light'}"><head><meta charset="utf-8">`,
    standalone ? `<meta http-equiv="Content-Security-Policy" content="${STANDALONE_POLICY}">` : '',
    `<meta name="viewport" content="width=device-width"><title>${escaped(version.title)}</title>`,
    `<style>${tokens.replace('@theme static', ':root')}</style>`,
    `<script data-boot="${escaped(JSON.stringify(boot))}">${runtime}</script></head><body>`,
    version.content,
  ].join('')
}
