import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { resolve } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'

/** The path of a built program: in bin/, or in PLANCHAT_BIN_DIR. */
export function program(name: string): string {
  return resolve(import.meta.dirname, '../..', process.env.PLANCHAT_BIN_DIR ?? 'bin', name)
}

/** The developer's own settings must not reach the programs under test. */
export const env = { ...process.env, CONFIG_PATH: '', CONFIG_SECRETS_PATH: '', DEV_ONLY_NO_AUTH: '' }

export async function freeAddress(): Promise<string> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return `127.0.0.1:${port}`
}

/** Runs a program, by default on a free port, and returns once `readyPath` answers. */
export async function listen(name: string, args: string[], readyPath: string, cwd?: string, address?: string) {
  address ??= await freeAddress()
  const url = `http://${address}`
  const child = spawn(program(name), [...args, '--listen', address], { env, cwd })
  await once(child, 'spawn')
  const exited = once(child, 'exit')

  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text))

  async function stop() {
    child.kill()
    await exited
  }

  const deadline = AbortSignal.timeout(120_000)
  while (!(await fetch(url + readyPath, { signal: deadline }).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || deadline.aborted) {
      await stop()
      throw new Error(`${name} did not become ready:\n${output}`)
    }
    await pause(100)
  }
  return { url, stop, output: () => output }
}
