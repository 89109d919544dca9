import { writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { chatIn } from './chat'
import { listen } from './process'
import { inside, publishPage } from './sandbox'
import { checkScreen } from './screen'
import { signUp, startServer } from './server'
import { builtin, cards, press } from './tools'

const peers = resolve(import.meta.dirname, '../../test/interop/node_modules/@modelcontextprotocol')

const app = (name: string, program: string) => `
[[apps]]
name = "${name}"
mcp = { command = ${JSON.stringify(process.execPath)}, args = [${JSON.stringify(join(peers, program, 'dist/index.js'))}, "--stdio"] }
`

const withModel = (url: string) => `
[chat]
default_model = "local/scripted"
titles = false

[[providers]]
name = "local"
base_url = "${url}/v1"
models = [{ id = "scripted", context_window = 200000 }]
`

const use = (service: string, tool: string) => builtin('call_tool', { service, tool, arguments: {}, reason: 'To see' })

const guestBook = `
<ui-form action="sign" reset><ui-input name="name" label="Name"></ui-input><ui-button>Sign</ui-button></ui-form>
<ui-text bind="guests"></ui-text><output></output>
<script>page.on('signed', (name) => (document.querySelector('output').value = 'Welcome, ' + name))</script>`
const handler = `function onAction(action, { name }) {
  kv.set('guests', (kv.get('guests') ?? 'Guests:') + ' ' + name)
  emit('signed', name)
}`

const running: { stop: () => Promise<void> }[] = []
test.afterEach(() => Promise.all(running.map(({ stop }) => stop())))

test('the official example views work, and outlast a restart together with a page’s state', async ({ page }) => {
  test.slow()
  const model = await listen('demo', ['--model-only'], '/v1/models')
  running.push(model)
  // Neither server annotates its tools.
  const risks = 'tool_risks = { get-system-info = "read_only", poll-system-stats = "read_only" }'
  const apps = app('basic', 'server-basic-vanillajs') + app('monitor', 'server-system-monitor') + risks
  const site = await startServer(withModel(model.url) + apps)
  running.push(site)
  await signUp(site, page.request, { admin: true })
  await page.goto(site.url)
  const chat = chatIn(page)
  const view = (name: string) => page.locator(`[data-view][aria-label^=${name}]`)
  const [basic, monitor, panel] = [view('basic'), view('monitor'), page.locator('[data-panel=artifact]')]
  const time = inside(basic).locator('#server-time')

  // So this tool asks, for the assistant and for the view alike.
  await chat.send(use('basic', 'get-time'))
  await press(page, 'Allow')
  await expect(time).toHaveText(/^\d{4}-.*Z$/)
  const first = await time.innerText()
  await inside(basic).getByRole('button', { name: 'Get Server Time' }).click()
  await expect(cards(basic)).toContainText('wants to run get-time on basic')
  await press(basic, 'Allow')
  await expect(time).not.toHaveText(first)
  await expect(time).toHaveText(/^\d{4}-.*Z$/)
  await inside(basic).getByRole('button', { name: 'Open Link' }).click()
  await expect(cards(basic).getByRole('link')).toHaveAttribute('href', 'https://modelcontextprotocol.io/')
  await press(basic, 'Cancel')
  await inside(basic).getByRole('button', { name: 'Send Message' }).click()
  await expect(chat.questions.last()).toHaveText('This is message text.')
  await expect(chat.replies.nth(1)).toHaveAttribute('data-status', 'done')

  await chat.ask(use('monitor', 'get-system-info'))
  await monitor.scrollIntoViewIfNeeded()
  await expect(inside(monitor).locator('#info-platform')).toContainText(process.platform)
  await expect(inside(monitor).locator('#memory-percent')).toHaveText(/^\d+%$/)
  await checkScreen(page, 'view-monitor')
  await press(monitor, 'Full screen')
  expect(await monitor.boundingBox()).toMatchObject({ x: 0, y: 0, ...page.viewportSize() })
  await inside(monitor).getByRole('button', { name: 'Stop' }).click()
  await page.keyboard.press('Escape')
  await expect(monitor).toHaveRole('group')

  const sign = async (name: string) => {
    await inside(panel).getByRole('textbox').fill(name)
    await inside(panel).getByRole('button', { name: 'Sign' }).click()
  }
  await chat.ask(publishPage('Guest book', guestBook, handler))
  await sign('Ada')
  await expect(inside(panel).locator('output')).toHaveText('Welcome, Ada')
  await page.reload()
  await expect(inside(panel).locator('ui-text')).toHaveText('Guests: Ada')

  // The services are gone after it, and an action that is made meanwhile waits for the server.
  await writeFile(join(site.dir, 'config.toml'), withModel(model.url))
  await site.restart(() => sign('Ben'))
  await expect(inside(panel).locator('output')).toHaveText('Welcome, Ben')
  await page.reload()
  await expect(inside(panel).locator('ui-text')).toHaveText('Guests: Ada Ben')
  await basic.scrollIntoViewIfNeeded()
  await expect(time).toHaveText(first)
})
