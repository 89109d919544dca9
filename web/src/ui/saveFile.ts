/** Has the browser save a file. */
export function saveFile(name: string, content: BlobPart) {
  // With this type, the address never opens as a page of this site.
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
