import { checkScreen, expect, phone, test } from './fixtures'

test('the operator’s apps are links in the sidebar, in the user’s language', async ({ page, api }) => {
  await page.goto('/')
  const links = page.getByRole('list', { name: 'Apps' }).getByRole('link')
  await expect(links).toHaveText([/^Metrics/, /^handbook/])
  await expect(links.first()).toHaveAttribute('href', 'https://metrics.example.com')
  await expect(links.first().locator('.lucide-chart-line')).toBeVisible()
  await expect(links.last().locator('.lucide-notebook-tabs')).toBeVisible()
  await links.first().hover()
  await checkScreen(page, 'links')

  await api('PATCH', '/me', { language: 'de' })
  await page.setViewportSize(phone.viewport)
  await page.reload()
  await page.locator('#open-sidebar').click()
  await expect(links.first()).toHaveAccessibleName('Metriken (öffnet einen neuen Tab)')
  await expect(links.first()).toBeInViewport({ ratio: 1 })
  await checkScreen(page, 'links-phone')
})
