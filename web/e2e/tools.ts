import type { FrameLocator, Locator, Page } from '@playwright/test'

/** The directive with which the scripted model calls a built-in tool. Directives among the arguments are left to whoever reads them. */
export const builtin = (tool: string, args: object = {}) =>
  `[[call]] ${tool} ${JSON.stringify(args).replaceAll('[[', '\\u005b[')} `

/** The same for a tool of the mock service. */
export const call = (tool: string, args: object = {}, reason = 'You asked for it') =>
  builtin('call_tool', { service: 'notes', tool, arguments: args, reason })

export const calls = (scope: Page | Locator) => scope.locator('[data-part=tool_call]')
export const cards = (scope: Page | Locator) => scope.locator('[data-request]')
export const press = (scope: Page | Locator | FrameLocator, name: string) =>
  scope.getByRole('button', { name, exact: true }).click()
