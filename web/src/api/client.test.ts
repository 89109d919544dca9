import { expect, test, vi } from 'vitest'
import { api, onSessionEnded, unwrap } from './client'
import { usePages, type Page } from './pages'
import { errorText } from './problem'

const problem = (status: number, code: string) =>
  Response.json({ status, code, detail: 'In the server’s words.' }, { status })

async function failureOf(answer: () => Response): Promise<string> {
  vi.stubGlobal('fetch', async () => answer())
  return unwrap(api.GET('/me')).then(() => 'no failure', errorText)
}

test.each([
  ['a known code', () => problem(401, 'wrong_credentials'), 'The email address or the password is wrong.'],
  ['an unknown code', () => problem(409, 'from_the_future'), 'In the server’s words.'],
  ["a proxy's error page", () => new Response('<h1>Bad Gateway</h1>', { status: 502 }), 'can’t be reached'],
  ["a proxy's size limit", () => new Response('<h1>Too Large</h1>', { status: 413 }), 'more than the server accepts'],
  ['an empty refusal', () => new Response(null, { status: 500 }), 'Something went wrong'],
])('%s is put into words', async (_, answer, want) => {
  expect(await failureOf(answer)).toContain(want)
})

test('a wrong password does not end the session, but an unknown session does', async () => {
  const ended = vi.fn()
  onSessionEnded(ended)
  await failureOf(() => problem(401, 'wrong_credentials'))
  expect(ended).not.toHaveBeenCalled()
  await failureOf(() => problem(401, 'unauthenticated'))
  expect(ended).toHaveBeenCalledOnce()
})

test('a slow answer to an earlier request does not replace a newer list', async () => {
  const answers: ((page: Page<string>) => void)[] = []
  const list = usePages(() => new Promise<Page<string>>((resolve) => answers.push(resolve)))
  const reloaded = list.reload()
  answers[1]?.({ items: ['new'], next_cursor: null })
  answers[0]?.({ items: ['old'], next_cursor: 'more' })
  await reloaded
  expect([list.items, list.cursor]).toEqual([['new'], undefined])
})
