import { checkScreen, expect, phone, test as base } from './fixtures'
import { button, chooseFromMenu, confirmDeletion, expectToast, composer, field, heading, recentChats } from './steps'

const test = base.extend<{ addChat: (title: string) => Promise<string> }>({
  addChat: ({ api }, use) =>
    use(async (title) => {
      const { id } = await api('POST', '/conversations', {})
      await api('PATCH', `/conversations/${id}`, { title })
      return id
    }),
})

test('a chat is marked while it is answered, and as unread until it is opened', async ({
  page,
  api,
  model,
  addChat,
}) => {
  const id = await addChat('Trip to Lisbon')
  await page.goto('/')
  await api('POST', `/conversations/${id}/messages`, { text: `[[say]] Go [[hold]] ${id} [[say]] in May.` })
  await expect(recentChats(page)).toHaveAccessibleName('Trip to Lisbon Answering')
  await model.release(id)
  await expect(recentChats(page)).toHaveAccessibleName('Trip to Lisbon Unread')
  await page.getByRole('button', { name: 'User menu' }).click()
  await expect(page.getByRole('menuitem')).toHaveText(['Profile', 'Settings', 'Keyboard shortcuts', 'Sign out'])
  await checkScreen(page, 'sidebar')
  await page.keyboard.press('Escape')

  await recentChats(page).click()
  await expect(recentChats(page)).toHaveAccessibleName('Trip to Lisbon')
})

test('a chat is renamed and deleted by keyboard alone, and other tabs follow', async ({ page, context, addChat }) => {
  const id = await addChat('Old name')
  const otherTab = await context.newPage()
  await otherTab.goto('/chats')
  await page.goto(`/c/${id}`)
  await page.bringToFront()
  await expect(composer(page)).toBeFocused()

  await recentChats(page).focus()
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(field(page, 'Title')).toBeFocused()
  await page.keyboard.type('<b>New</b> name')
  await page.keyboard.press('Enter')
  await expect(recentChats(otherTab)).toHaveText('<b>New</b> name')

  await page.keyboard.press('Enter')
  await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused()
  await page.keyboard.press('End')
  await page.keyboard.press('Enter')
  await expect(button(page, 'Cancel')).toBeFocused()
  await checkScreen(page, 'delete-chat')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL('/')
  await expect(otherTab.getByText('No chats yet')).toBeVisible()
})

test('a deletion can be called off, and a change that fails is taken back', async ({ page, addChat }) => {
  const id = await addChat('Keep me')
  await page.goto('/chats')
  await recentChats(page).hover()
  await chooseFromMenu(page, 'Options for “Keep me”', 'Delete')
  await button(page, 'Cancel').click()
  await expect(recentChats(page)).toHaveText('Keep me')

  let fail = () => {}
  await page.route(`**/conversations/${id}`, (route) => void (fail = () => void route.abort()))
  await chooseFromMenu(page, 'Options for “Keep me”', 'Rename')
  await field(page, 'Title').fill('Renamed')
  await Promise.all([page.waitForRequest(`**/${id}`), button(page, 'Save').click()])
  await expect(recentChats(page)).toHaveText('Renamed')
  fail()
  await expectToast(page, 'The server can’t be reached')
  await expect(recentChats(page)).toHaveText('Keep me')

  await recentChats(page).hover()
  await chooseFromMenu(page, 'Options for “Keep me”', 'Delete')
  await Promise.all([page.waitForRequest(`**/${id}`), confirmDeletion(page)])
  await expect(recentChats(page)).toHaveCount(0)
  fail()
  await expect(recentChats(page)).toHaveText('Keep me')
})

test('the sidebar has the 20 newest chats, and a page has them all', async ({ page, addChat }) => {
  await addChat('Budget 100% final')
  for (let n = 1; n <= 52; n++) await addChat(`Meeting notes ${n}`)
  await page.goto('/chats')
  const all = page.getByRole('list', { name: 'All chats' }).getByRole('link')
  await expect(recentChats(page)).toHaveCount(20)
  await expect(recentChats(page).first()).toHaveText('Meeting notes 52')
  await expect(all).toHaveCount(50)
  await button(page, 'Show more').click()
  await expect(all).toHaveCount(53)

  await field(page, 'Filter by title').fill('notes 1')
  await expect(all).toHaveCount(11)
  await checkScreen(page, 'all-chats')
  await field(page, 'Filter by title').fill('nothing like it')
  await expect(page.getByText('No title contains “nothing like it”')).toBeVisible()
  await field(page, 'Filter by title').fill(' BUDGET 100% ')
  await all.filter({ hasText: 'Budget' }).click()
  await expect(page).toHaveURL(/\/c\//)
  await page.goBack()
  await expect(all).toHaveCount(1)

  await recentChats(page).first().hover()
  await chooseFromMenu(page, 'Options for “Meeting notes 52”', 'Delete')
  await confirmDeletion(page)
  await expect(recentChats(page).last()).toHaveText('Meeting notes 32')
})

test('what is folded away stays so', async ({ page, addChat }) => {
  await addChat('Private matter')
  await page.goto('/chats')
  await button(page, 'Recent chats').click()
  await button(page, 'Close sidebar').click()
  await expect(button(page, 'Open sidebar')).toBeFocused()

  await page.reload()
  await button(page, 'Open sidebar').click()
  await expect(button(page, 'Recent chats')).toHaveAttribute('aria-expanded', 'false')
  await expect(recentChats(page)).toBeHidden()
})

test.describe('on a phone', () => {
  test.use({ ...phone, as: 'admin' })

  test('the sidebar is a drawer, and every page fits', async ({ page, addChat }) => {
    await addChat('A title that is much too long for one line of a narrow screen')
    await page.goto('/')
    await expect(recentChats(page)).toBeHidden()
    await button(page, 'Open sidebar').tap()
    await expect(recentChats(page)).toBeVisible()
    await checkScreen(page, 'phone-drawer')

    await page.getByRole('link', { name: 'All chats' }).tap()
    await expect(page.getByRole('list', { name: 'All chats' })).toBeVisible()
    await expect(recentChats(page)).toBeHidden()
    await checkScreen(page, 'phone-all-chats')

    await button(page, 'Open sidebar').tap()
    await chooseFromMenu(page, 'User menu', 'Profile')
    await expect(heading(page, 'General')).toBeVisible()
    await checkScreen(page, 'phone-profile')

    await button(page, 'Open sidebar').tap()
    await chooseFromMenu(page, 'User menu', 'Settings')
    await page.getByRole('link', { name: 'local Config file' }).tap()
    await expect(page.getByText('scripted-mini')).toBeVisible()
    await checkScreen(page, 'phone-provider')
  })
})
