/** Where to go after signing in: `next` if it is a page of this site worth returning to, else the chat. */
export function returnPath(next: unknown): string {
  if (typeof next !== 'string' || !next.startsWith('/') || !URL.canParse(next, location.origin)) return '/'
  const { origin, pathname, search, hash } = new URL(next, location.origin)
  return origin === location.origin && !/^\/(\/|auth\/)/i.test(pathname) ? pathname + search + hash : '/'
}
