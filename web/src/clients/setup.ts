/** What each client needs to be given, to reach the server at `url`. */
export function setupOf(product: string, url: string) {
  // It goes into a shell command, and into the names of tools.
  const name =
    product
      .toLowerCase()
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'chat'
  const file = (key: string, server: object) => JSON.stringify({ [key]: { [name]: server } }, null, 2)
  const cursorQuery = new URLSearchParams({ name, config: btoa(JSON.stringify({ url: new URL(url).href })) })
  return {
    claudeCode: `claude mcp add --transport http ${name} ${url.includes('[') ? `'${url}'` : url}`,
    cursor: {
      file: file('mcpServers', { url }),
      link: `cursor://anysphere.cursor-deeplink/mcp/install?${cursorQuery}`,
    },
    vscode: {
      file: file('servers', { type: 'http', url }),
      link: `vscode:mcp/install?${encodeURIComponent(JSON.stringify({ name, type: 'http', url }))}`,
    },
  }
}

/** False where a client in the cloud is sure to fail. A name may still be a private one. */
export function mayBePublic(url: string): boolean {
  const { protocol, hostname } = new URL(url)
  return protocol === 'https:' && !/^[^.]+$|\.(localhost|local|internal)$|^(127|10|192\.168)\.[\d.]+$/.test(hostname)
}
