import { expect, type Page } from '@playwright/test'
import type { Account } from './server'

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })
export const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true, level: 1 })
export const composer = (page: Page) => page.getByRole('main').locator('textarea')
export const recentChats = (page: Page) => page.getByRole('list', { name: 'Recent chats' }).getByRole('link')

export async function signIn(page: Page, { email, password }: Pick<Account, 'email' | 'password'>) {
  await field(page, 'Email').fill(email)
  await field(page, 'Password').fill(password)
  await page.keyboard.press('Enter')
}

export async function chooseFromMenu(page: Page, menu: string, item: string) {
  await page.getByRole('button', { name: menu }).first().click()
  await page.getByRole('menuitem', { name: item }).click()
}

export async function confirmDeletion(page: Page) {
  await page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click()
}

/** Waits for a toast, and clears it off the screen. */
export async function expectToast(page: Page, text: string) {
  await expect(page.locator('[aria-live]').getByText(text)).toBeVisible()
  await button(page, 'Dismiss').last().click()
}
