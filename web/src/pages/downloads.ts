import { CODES, fieldsOf, PageError } from './protocol'

const MAX_FILES = 10

/** The files of a ui/download-file. Only what the page holds itself can be saved, and no link to more. */
export function filesIn(params: unknown): File[] {
  const contents = [fieldsOf(params).contents].flat()
  if (!contents.length || contents.length > MAX_FILES) throw new PageError(`Send 1 to ${MAX_FILES} files.`)
  return contents.map((content) => {
    const { uri, text, blob } = fieldsOf(fieldsOf(content).resource)
    const name = (typeof uri === 'string' && uri.split(/[/\\]/).at(-1)?.slice(-100)) || 'download'
    // With this type, no browser shows it as a page of this site.
    const options = { type: 'application/octet-stream' }
    if (typeof text === 'string') return new File([text], name, options)
    if (typeof blob !== 'string') throw new PageError('A file must be an embedded resource.', CODES.badParams)
    return new File([Uint8Array.from(atob(blob), (byte) => byte.charCodeAt(0))], name, options)
  })
}

export function save(file: File) {
  const href = URL.createObjectURL(file)
  Object.assign(document.createElement('a'), { href, download: file.name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
