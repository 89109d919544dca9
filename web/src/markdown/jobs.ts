// Highlighting and layout run in workers, because one unlucky input can keep either busy for minutes.

/** Includes the time to fetch a grammar or a diagram type. */
const DEADLINE_MS = 20_000

/**
 * Returns a function that runs jobs in a worker, one at a time. The worker starts with the first job.
 * A job that fails or overruns gives undefined, and does not hold up the ones after it.
 */
export function jobsIn<Job, Result>(start: () => Worker): (job: Job) => Promise<Result | undefined> {
  let worker: Worker | undefined
  let last: Promise<Result | undefined> = Promise.resolve(undefined)

  const run = (job: Job) =>
    new Promise<Result | undefined>((resolve) => {
      const deadline = setTimeout(giveUp, DEADLINE_MS)
      function finish(result?: Result) {
        clearTimeout(deadline)
        resolve(result)
      }
      function giveUp() {
        worker?.terminate()
        worker = undefined
        finish()
      }
      worker ??= start()
      worker.onmessage = ({ data }: MessageEvent<{ result?: Result }>) => finish(data.result)
      worker.onerror = giveUp
      worker.postMessage(job)
    })

  return (job) => (last = last.then(() => run(job)))
}

/** The worker's side of `jobsIn`. */
export function serveJobs<Job, Result>(work: (job: Job) => Promise<Result>): void {
  self.onmessage = async ({ data }: MessageEvent<Job>) => {
    self.postMessage({ result: await work(data).catch(() => undefined) })
  }
}
