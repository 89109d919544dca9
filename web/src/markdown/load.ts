import { shallowRef } from 'vue'
import type Blocks from './MarkdownBlocks.vue'

export const MarkdownBlocks = shallowRef<typeof Blocks>()

/** Fetches the parser, which is too heavy for the first page. Text stays plain until it is here. */
export async function loadMarkdown(): Promise<void> {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-member-access -- Only vue-tsc knows the type of a .vue file.
  MarkdownBlocks.value ??= (await import('./MarkdownBlocks.vue').catch(() => undefined))?.default
}
