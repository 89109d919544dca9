import type { Page } from '@playwright/test'
import { startCatalog } from './catalog'
import { checkScreen, expect, test as base } from './fixtures'
import { button, confirmDeletion, expectToast, field, heading } from './steps'

const test = base.extend<{ catalog: Awaited<ReturnType<typeof startCatalog>>; offered: () => Promise<object[]> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  catalog: async ({}, use) => {
    const catalog = await startCatalog()
    await use(catalog)
    catalog.stop()
  },
  offered: ({ api }, use) =>
    use(async () => (await api<{ items: { personal: boolean }[] }>('GET', '/models')).items.filter((m) => m.personal)),
})

const rows = (page: Page) => page.getByRole('list', { name: 'Models' }).getByRole('listitem')

test.describe('an admin', () => {
  test.use({ as: 'admin' })

  test('adds the free models of a provider, whose key is then only seen masked', async ({ page, catalog, offered }) => {
    await page.goto('/settings/models')
    await button(page, 'Add provider').click()
    await checkScreen(page, 'provider-presets')
    await button(page, 'OpenRouter').click()
    await expect(field(page, 'API key')).toBeFocused()
    await field(page, 'Base URL').fill(catalog.baseUrl)
    await field(page, 'API key').fill('sk-or-mistyped')
    await page.getByRole('switch', { name: 'Only free models' }).click()
    await page.getByRole('switch', { name: 'Share with everyone' }).click()
    await button(page, 'Connect').click()
    await expect(page.getByRole('alert')).toContainText('Check the API key.')
    await checkScreen(page, 'provider-add')

    await field(page, 'API key').fill(` ${catalog.key} `)
    await button(page, 'Connect').click()
    await expect(heading(page, 'OpenRouter')).toBeVisible()
    await expectToast(page, 'OpenRouter was added.')
    expect(await offered()).toMatchObject([{ id: 'acme/small:free' }])

    await button(page, 'Edit').click()
    await expect(field(page, 'API key')).not.toHaveValue(catalog.key)
    await field(page, 'Name').fill('Router')
    await button(page, 'Add header').click()
    await field(page, 'Header name').fill('X-Team')
    await field(page, 'Value').fill('a-secret-team-value')
    await checkScreen(page, 'provider-edit')
    await button(page, 'Save').click()
    await expect(heading(page, 'Router')).toBeVisible()
    await expect(page.getByRole('term').filter({ hasText: 'X-Team' })).toBeVisible()
    await expect(page.getByRole('main')).not.toContainText('a-secret-team-value')
    await button(page, 'Test connection').click()
    await expectToast(page, 'The connection works.')

    await page.getByRole('main').getByRole('link', { name: 'Models' }).click()
    await expect(page.getByRole('region', { name: 'Your own' })).toContainText('1 of 121 models switched on')
    await checkScreen(page, 'providers')
    await page.getByRole('link', { name: 'Router' }).click()
    await button(page, 'Delete provider').click()
    await confirmDeletion(page)
    await expect(page.getByText('No providers of your own')).toBeVisible()
    await expect.poll(offered).toEqual([])
  })

  test('curates a long list of models, and a sync keeps the edits', async ({ page, api, catalog, offered }) => {
    const settings = { preset: 'openrouter', base_url: catalog.baseUrl, api_key: catalog.key }
    await page.goto(`/settings/models/${(await api('POST', '/providers', settings)).id}`)
    await expect(rows(page)).toHaveCount(50)
    await field(page, 'Filter models').fill('LARGE acme')
    await button(page, 'Switch off 120').click()
    await field(page, 'Filter models').fill('large 12')
    await page.getByRole('switch', { name: 'Offer Acme Large 120' }).click()
    await checkScreen(page, 'provider')

    await button(page, 'Edit Acme Large 120').click()
    await page.getByRole('switch', { name: 'Vision' }).click()
    await field(page, 'Context window').fill('32k')
    await field(page, 'Input').fill('cheap')
    await button(page, 'Save').click()
    await expect(field(page, 'Input')).toHaveAccessibleDescription(/Enter a price/)
    await checkScreen(page, 'provider-model')
    await field(page, 'Input').fill('$1,25')
    await button(page, 'Save').click()
    await expect(rows(page).last()).toContainText('32,000 tokens · $1.25 in, $2.50 out')

    catalog.publish('acme/new', 'Acme New')
    await field(page, 'Filter models').clear()
    await button(page, 'Sync models').click()
    await expect(rows(page).first()).toContainText('Acme New')
    expect(await offered()).toMatchObject([
      { id: 'acme/small:free' },
      { id: 'acme/large-120', vision: true, context_window: 32000, input_price: 1.25 },
    ])
  })

  test('keeps a provider that has no list, and enters its model by hand', async ({ page, catalog, offered }) => {
    await page.goto('/settings/models')
    await button(page, 'Add provider').click()
    await button(page, 'Other').click()
    await field(page, 'Base URL').fill(`${catalog.baseUrl}/unlisted`)
    await page.getByRole('switch', { name: 'Share with everyone' }).click()
    await button(page, 'Connect').click()
    await button(page, 'Add anyway').click()

    await button(page, 'Add model').click()
    await field(page, 'Model id').fill('in-house-7b')
    await page.keyboard.press('Enter')
    await expect(rows(page)).toHaveCount(1)
    expect(await offered()).toMatchObject([{ id: 'in-house-7b' }])

    await button(page, 'Delete in-house-7b').click()
    await confirmDeletion(page)
    await expect.poll(offered).toEqual([])
  })

  test('can test a provider from the config file, but not change it', async ({ page }) => {
    await page.goto('/settings/models')
    await page.getByRole('link', { name: 'local Config file' }).click()
    await expect(rows(page)).toHaveCount(2)
    await expect(page.getByRole('main').getByRole('button')).toHaveText(['Test connection', 'Sync models'])
    await button(page, 'Test connection').click()
    await expectToast(page, 'The connection works.')
  })
})

test('a user sees the shared models, and is told why a local address is refused', async ({ page, model }) => {
  await page.goto('/settings/models')
  await expect(page.getByRole('region', { name: 'For everyone' })).toContainText('scripted, scripted-mini')
  await expect(page.getByRole('main')).not.toContainText(model.baseUrl)

  await button(page, 'Add provider').click()
  await expect(button(page, 'OpenAI')).toBeVisible()
  await expect(button(page, 'Ollama')).toBeHidden()
  await button(page, 'Other').click()
  await field(page, 'Base URL').fill(model.baseUrl)
  await button(page, 'Connect').click()
  await expect(page.getByRole('alert')).toContainText('Only an admin can add one')
  await expect(button(page, 'Add anyway')).toBeHidden()
})
