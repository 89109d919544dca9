import { test as base, expect, type APIRequestContext } from '@playwright/test'
import { signUp, startServer, type Account, type Server } from './server'

export { expect }
export { checkScreen } from './screen'

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }

interface Fixtures {
  /** Who the browser starts as. Set it with `test.use`. */
  as: 'user' | 'admin' | 'visitor'
  /** The server that tests share. */
  server: Server
  /** Starts an installation for this test alone. */
  install: typeof startServer
  /** The new user who is signed in. A visitor's session stays out of the browser. */
  user: Account
  /** The scripted model. `release` lets an answer go on past its `[[hold]] name`. */
  model: { baseUrl: string; release: (name: string) => Promise<void> }
  /** Calls /api/v1 with the browser's session, and expects success. */
  api: <T = { id: string }>(method: string, path: string, data?: object) => Promise<T>
  /** The console's errors and CSP violations. Any that are left at the end fail the test. */
  consoleErrors: string[]
}

// Chromium logs each refused or broken request by itself, also those that the UI expects and handles.
const handledRequest = /^Failed to load resource.*\/api\/v1\//

async function call(request: APIRequestContext, method: string, url: string, data?: object) {
  const response = await request.fetch(url, { method, data })
  await expect(response).toBeOK()
  return response
}

export const test = base.extend<Fixtures>({
  as: ['user', { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: ({}, use) => use(JSON.parse(process.env.PLANCHAT_E2E_SERVER ?? '') as Server),

  baseURL: ({ server }, use) => use(server.url),

  install: async ({ context }, use, testInfo) => {
    testInfo.slow()
    let installed: Awaited<ReturnType<typeof startServer>> | undefined
    await use(async (config, files) => (installed = await startServer(config, files)))
    for (const page of context.pages()) await page.close()
    await installed?.stop()
  },

  user: async ({ as, server, context, request }, use) => {
    await use(await signUp(server, as === 'visitor' ? request : context.request, { admin: as === 'admin' }))
  },

  // Asking for the user here signs them in before any page opens.
  page: async ({ page, user }, use, testInfo) => {
    testInfo.annotations.push({ type: 'user', description: user.email })
    await use(page)
  },

  model: async ({ request }, use) => {
    const url = process.env.PLANCHAT_E2E_MODEL
    await use({
      baseUrl: `${url}/v1`,
      release: async (name) => void (await call(request, 'POST', `${url}/control/release/${name}`)),
    })
  },

  api: async ({ page }, use) => {
    await use(async (method, path, data) => {
      const response = await call(page.request, method, `/api/v1${path}`, data)
      return response.status() === 204 ? undefined : response.json()
    })
  },

  consoleErrors: [
    async ({ context }, use) => {
      const errors: string[] = []
      context.on('weberror', (thrown) => errors.push(String(thrown.error().stack)))
      context.on('console', (message) => {
        const line = `${message.text()} (${message.location().url})`
        if (message.type() === 'error' && !handledRequest.test(line)) errors.push(line)
      })
      await context.addInitScript(() =>
        document.addEventListener('securitypolicyviolation', (violation) =>
          console.error(`CSP: ${violation.violatedDirective} blocked ${violation.blockedURI}`),
        ),
      )
      await use(errors)
      expect(errors, 'errors in the console').toEqual([])
    },
    { auto: true },
  ],
})
