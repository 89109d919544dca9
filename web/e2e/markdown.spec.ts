import { serve, test } from './chat'
import { checkScreen, expect, phone } from './fixtures'

const fence = (language: string, code: string) => `\n\n\`\`\`${language}\n${code}\n\`\`\`\n\n`
const code = 'def greet(name):\n    # Say hello\n\n    return f"Hello, {name}!" * 2'
const rich = `Rich [[say]] ## Plans

It costs $4, or $35 a year, and $x^2$ is a square.

| Plan | Storage | Support | Price |
| --- | --- | --- | ---: |
| **Monthly** | 10 GB | \`email\` | $4 |

- [x] Compare [the plans](https://example.com)
- [ ] Choose one
${fence('python', code)}\\[ \\int_0^1 x\\,dx = \\frac{1}{2} \\]
${fence('mermaid', 'flowchart LR\n  A[Ask] --> B{Risky?}\n  B -->|no| C[Run]')}`

for (const [name, device] of Object.entries({ desktop: {}, phone })) {
  test.describe(name, () => {
    test.use(device)

    test('tables, code, maths and diagrams are drawn under the CSP', async ({ page, chat }) => {
      await chat.ask(rich)
      await expect(chat.answers.getByRole('cell')).toHaveText(['Monthly', '10 GB', 'email', '$4'])
      await expect(chat.answers.locator('.katex annotation')).toHaveText(['x^2', /^\\int/])
      await expect(chat.answers.locator('pre span[style*=keyword]').first()).toHaveText('def')
      await expect(chat.answers.locator('figcaption')).toHaveText(['python', 'mermaid'])
      expect(await chat.answers.locator('pre').first().textContent()).toBe(code)

      const diagram = page.getByRole('img', { name: 'Diagram' })
      await expect(diagram).toHaveAttribute('src', /Risky/)
      await diagram.evaluate((image: HTMLImageElement) => image.decode())
      const light = (await diagram.getAttribute('src')) ?? ''
      await page.emulateMedia({ colorScheme: 'dark' })
      await expect(diagram).not.toHaveAttribute('src', light)
      await checkScreen(page, `markdown-${name}`)
      expect(await chat.list.evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0)

      await chat.button('Copy code').first().click()
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(code)
    })
  })
}

test('highlighting, maths and diagrams load only when they appear', async ({ page, chat }) => {
  const loaded = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    )
  expect(await loaded()).not.toMatch(/MarkdownBlocks/)
  await chat.ask('Plain [[say]] Only **bold**')
  await expect(chat.answers.locator('strong')).toBeVisible()
  expect(await loaded()).toMatch(/MarkdownBlocks/)
  expect(await loaded()).not.toMatch(/highlight|typeset|katex|diagram\.worker/i)
  expect(page.workers()).toEqual([])
})

test('a diagram shows its source while it streams, and when it is invalid', async ({ page, chat, hold }) => {
  const middle = hold()
  await chat.send(
    `Diagram [[say]] \`\`\`mermaid\nflowchart LR\nA --> B ${middle.at} [[say]] --> C\n\`\`\`${fence('mermaid', 'not a diagram')}`,
  )
  await expect(chat.answers.locator('pre')).toHaveText('flowchart LR A --> B')
  await middle.release()
  await expect(page.getByRole('img', { name: 'Diagram' })).toHaveCount(1)
  await expect(page.getByText('This diagram can’t be drawn')).toBeVisible()
  await expect(chat.answers.locator('pre')).toHaveText('not a diagram')
})

test('no remote image is requested until its chip is clicked', async ({ context, chat }) => {
  const requests: unknown[] = []
  const remote = await serve((request, response) => {
    requests.push(request.url)
    response.writeHead(200, { 'content-type': 'text/plain' }).end('a picture')
  })
  const url = `http://${remote.host}`
  const diagrams = [
    `flowchart LR\nA@{ img: "${url}/shape" }`,
    `flowchart LR\nA["<img src='${url}/label'>"]`,
    `%%{init: {"themeCSS": "* { background: url(${url}/css) }"}}%%\nflowchart LR\nA`,
  ]
  try {
    await chat.ask(`Images [[say]] ![A cat](${url}/cat) <img src="${url}/html"> $\\includegraphics{${url}/tex}$
      ${diagrams.map((source) => fence('mermaid', source)).join('')}`)
    await expect(chat.answers.getByRole('img', { name: 'Diagram' })).toHaveCount(diagrams.length)
    await chat.answers
      .locator('img')
      .evaluateAll((all: HTMLImageElement[]) => Promise.all(all.map((image) => image.decode())))
    await expect(chat.answers.locator('.katex')).toBeVisible()
    await expect(chat.answers.locator('img')).toHaveCount(diagrams.length)
    expect(requests).toEqual([])

    const opening = context.waitForEvent('page')
    await chat.answers.getByRole('link', { name: `A cat ${remote.host}` }).click()
    await expect((await opening).getByText('a picture')).toBeVisible()
    expect(requests[0]).toBe('/cat')
  } finally {
    remote.close()
  }
})

test('the chat stays usable under deep nesting, huge code and thousands of formulas', async ({ chat }) => {
  const bomb = '$\\def\\a{\\a\\a}\\a$'
  await chat.ask(
    `Heavy [[say]] ${'>'.repeat(5_000)} deep\n\n${bomb} ${'$a$,'.repeat(2_000)}${fence('js', `f(${'x,'.repeat(20_000)})`)}`,
  )
  await expect(chat.answers.locator('.katex').first()).toBeAttached()
  await chat.ask('Still there?')
  await expect(chat.answers.last()).toHaveText('You said: Still there?')
})
