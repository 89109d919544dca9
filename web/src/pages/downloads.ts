import { CODES, fieldsOf, PageError } from './protocol'

const MAX_FILES = 10

/** The files of a ui/download-file. Only what the page holds itself can be saved, and no link to more. */
export function filesIn(params: unknown): File[] {
  const contents = [fieldsOf(params).contents].flat()
  if (!contents.length || contents.length > MAX_FILES) throw new PageError(`Send 1 to ${MAX_FILES} files.`)
  return contents.map((content) => {
    const { uri, text, blob } = fieldsOf(fieldsOf(content).resource)
    if (typeof text === 'string') return new File([text], nameIn(uri))
    if (typeof blob !== 'string') throw new PageError('A file must be an embedded resource.', CODES.badParams)
    return new File([bytesOf(blob)], nameIn(uri))
  })
}

function nameIn(uri: unknown): string {
  let path = typeof uri === 'string' ? uri.replace(/[?#].*/s, '') : ''
  try {
    path = decodeURIComponent(path)
  } catch {
    // It is a plain name, such as "100% done.txt".
  }
  return path.split(/[/\\]/).at(-1)?.slice(-100) || 'download'
}

function bytesOf(base64: string) {
  try {
    return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))
  } catch {
    throw new PageError('A blob must be base64.', CODES.badParams)
  }
}
