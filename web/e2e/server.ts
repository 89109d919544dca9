import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, type APIRequestContext } from '@playwright/test'
import { env, listen, program } from './process'

/** A running `planchat serve`, and the folder with its settings and data. */
export interface Server {
  url: string
  dir: string
}

export interface Account {
  name: string
  email: string
  password: string
}

const flags = ['--config', 'config.toml', '--data-dir', 'data']

/** Starts a new installation with its own embedded PostgreSQL and Temporal. `files` go beside the config. */
export async function startServer(config: string, files: Record<string, string> = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'planchat-e2e-'))
  // Under root, PostgreSQL runs as another user, who must be able to reach the data.
  await chmod(dir, 0o755)
  for (const [name, text] of Object.entries({ ...files, 'config.toml': config })) await writeFile(join(dir, name), text)

  const start = (address?: string) => listen('planchat', ['serve', ...flags], '/readyz', dir, address)
  let running = await start()
  async function restart(whileDown: () => Promise<void>) {
    await running.stop()
    await whileDown()
    running = await start(new URL(running.url).host)
  }
  async function stop() {
    await running.stop()
    await rm(dir, { recursive: true })
  }
  return { url: running.url, output: () => running.output(), dir, restart, stop }
}

/** Runs `planchat user add` as an operator would, and returns the link that it prints. */
export async function invite(server: Server, { admin = false } = {}): Promise<Account & { link: string }> {
  const name = 'Ada Lovelace'
  const email = `ada-${randomUUID().slice(0, 8)}@example.com`
  const args = ['user', 'add', email, '--name', name, `--admin=${admin}`, ...flags]
  const { stdout } = await promisify(execFile)(program('planchat'), args, { env, cwd: server.dir })
  return { name, email, password: 'correct horse battery', link: stdout.trim() }
}

/** Makes a new user, and leaves their session in the cookies of `request`. */
export async function signUp(server: Server, request: APIRequestContext, { admin = false } = {}): Promise<Account> {
  const { link, ...account } = await invite(server, { admin })
  const data = { token: link.split('#token=')[1], password: account.password }
  await expect(await request.post(`${server.url}/api/v1/password-reset`, { data })).toBeOK()
  return account
}
