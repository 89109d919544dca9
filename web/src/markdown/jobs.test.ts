import { afterEach, expect, it, vi } from 'vitest'
import { jobsIn } from './jobs'

afterEach(() => vi.useRealTimers())

it('ends a worker that hangs, and gives the next job a new one', async () => {
  vi.useFakeTimers()
  const terminate = vi.fn()
  const run = jobsIn<string, string>(() => {
    const worker = { terminate } as unknown as Worker
    worker.postMessage = (job: string) => {
      if (job !== 'hang') worker.onmessage?.(new MessageEvent('message', { data: { result: job.toUpperCase() } }))
    }
    return worker
  })
  const results = Promise.all(['a', 'hang', 'b'].map(run))
  await vi.runAllTimersAsync()
  expect(await results).toEqual(['A', undefined, 'B'])
  expect(terminate).toHaveBeenCalledOnce()
})
