const SAFE_SCHEMES = ['http:', 'https:', 'mailto:', 'tel:']

/** The address to follow for a link in model output, or undefined if it is not a kind we open. */
export function safeUrl(address: string): URL | undefined {
  try {
    const url = new URL(address, location.origin)
    return SAFE_SCHEMES.includes(url.protocol) ? url : undefined
  } catch {
    return undefined
  }
}
