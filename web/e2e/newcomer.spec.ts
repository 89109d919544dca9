import { chatIn } from './chat'
import { checkScreen, expect, phone, test } from './fixtures'
import { invite } from './server'
import { button, composer, field, heading, recentChats } from './steps'

test.use({ as: 'visitor' })

test('a newcomer gets from the printed link to a streamed, stored answer', async ({ page, install, model }) => {
  const server = await install('')

  await test.step('without the link, the sign-in page points to it', async () => {
    await page.goto(server.url)
    await expect(page.getByText('open the link that it printed')).toBeVisible()
  })

  await test.step('the link creates the admin', async () => {
    await page.goto(/http\S+\/setup#token=\S+/.exec(server.output())?.[0] ?? 'no link was printed')
    await field(page, 'Name').fill('Ada Lovelace')
    await field(page, 'Email').fill(' Ada@Example.com ')
    await field(page, 'Password').fill('short')
    await button(page, 'Create account').click()
    await expect(page.getByRole('alert')).toHaveText('The password needs at least 10 characters.')
    await checkScreen(page, 'first-admin')
    await field(page, 'Password').fill('correct horse battery')
    await button(page, 'Create account').click()
  })

  await test.step('the chat shows the ways that cost nothing', async () => {
    await expect(heading(page, 'Connect a model')).toBeVisible()
    await expect(button(page, 'Connect OpenRouter')).toBeVisible()
    await expect(page.getByText('make demo')).toBeVisible()
    await checkScreen(page, 'provider-setup')
    await page.setViewportSize(phone.viewport)
    await checkScreen(page, 'provider-setup-phone')
    await page.setViewportSize({ width: 1280, height: 800 })
  })

  await test.step('a local provider needs only its address', async () => {
    await button(page, 'Connect Ollama').click()
    await field(page, 'Base URL').fill(model.baseUrl)
    await checkScreen(page, 'provider-setup-ollama')
    await button(page, 'Connect').click()
    await expect(page.getByRole('dialog')).toBeHidden()
  })

  await test.step('the answer streams, and is still there after a reload', async () => {
    const hold = crypto.randomUUID()
    await composer(page).fill(`Hello [[say]] The first [[say]] half, [[hold]] ${hold} [[say]] and the rest.`)
    await page.keyboard.press('Enter')
    const answer = chatIn(page).answers
    await expect(answer).toHaveText('The first half,')
    await model.release(hold)
    await expect(answer).toHaveText('The first half, and the rest.')
    await page.reload()
    await expect(answer).toHaveText('The first half, and the rest.')
    await expect(recentChats(page)).toHaveCount(1)
  })
})

test("an organisation's server has its own look, and can leave models to its admins", async ({ page, install }) => {
  const config = `
    [models]
    personal_providers = false

    [web]
    name = "Acme <Chat>"
    logo = "logo.svg"
    notice = { en = "Do not paste customer data." }`
  const logo = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path fill="#c50" d="M0 8 4 0l4 8z"/></svg>'
  const { link, password } = await invite(await install(config, { 'logo.svg': logo }))

  await page.goto(link)
  await expect(page).toHaveTitle('Choose your password · Acme <Chat>')
  await field(page, 'Password').fill(password)
  await page.keyboard.press('Enter')

  await expect(page.getByText('Ask yours to add a provider')).toBeVisible()
  await expect(page.getByRole('note')).toHaveText('Do not paste customer data.')
  await expect(page.locator('link[rel=icon]')).toHaveAttribute('href', /^\/logo/)
  await expect(page.getByRole('link', { name: 'Acme <Chat>' }).locator('img')).toHaveAttribute('src', /^\/logo/)
  await checkScreen(page, 'branded')

  await page.goto(new URL('/settings', link).href)
  await expect(page.getByText('Personal providers are switched off')).toBeVisible()
  await expect(button(page, 'Add provider')).toBeHidden()
})
