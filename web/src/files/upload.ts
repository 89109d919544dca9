import { reactive, shallowReactive } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError, toApiError } from '@/api/problem'
import type { components } from '@/api/schema.gen'

export type StoredFile = components['schemas']['File']

interface UploadOptions {
  /** False puts off reading the text, so the answer comes sooner and has no `problem` yet. */
  read?: boolean
  signal?: AbortSignal
  /** Told the share that has been sent, from 0 to 1. */
  onProgress?: (share: number) => void
}

/** Uploads a file, or throws an ApiError. It is an XMLHttpRequest because fetch reports no progress. */
export function uploadFile(file: File, { read = true, signal, onProgress }: UploadOptions = {}) {
  return new Promise<StoredFile>((resolve, reject) => {
    signal?.throwIfAborted()
    const request = new XMLHttpRequest()
    request.open('POST', `/api/v1/files?read=${read}`)
    request.responseType = 'json'
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(total > 0 ? loaded / total : 0)
    request.onload = () => {
      if (request.status === 201) resolve(request.response as StoredFile)
      else reject(toApiError(request.status, request.response))
    }
    request.onerror = () => reject(new ApiError(0, 'offline'))
    request.onabort = () => reject(new DOMException('The upload was cancelled.', 'AbortError'))
    signal?.addEventListener('abort', () => request.abort())
    const form = new FormData()
    form.append('file', file)
    request.send(form)
  })
}

/** Deletes an upload if nothing uses it. One that this misses expires by itself. */
export function discardFile(id: string) {
  unwrap(api.DELETE('/files/{id}', { params: { path: { id } } })).catch(() => undefined)
}

export interface Upload {
  key: number
  source: File
  /** From 0 to 1. At 1, the server is reading the file. */
  progress: number
  file?: StoredFile
  error?: unknown
}

interface ListOptions {
  read?: boolean
  /** May change a file before it is sent, or refuse it by throwing. */
  prepare?: (source: File) => Promise<File>
  /** Runs for each file that arrived. If it throws, the upload has failed. */
  onStored?: (file: StoredFile, upload: Upload) => unknown
}

/** A browser has six connections to a server, and the rest of the page needs some. */
const atOnce = 3

/** A list of uploads, a few at a time, each with its progress and then its file or its error. */
export function useUploads({ read, prepare, onStored }: ListOptions = {}) {
  const uploads = shallowReactive<Upload[]>([])
  const waiting: Upload[] = []
  const running = new Map<Upload, AbortController>()
  let keys = 0

  async function send(upload: Upload) {
    const control = new AbortController()
    running.set(upload, control)
    try {
      const onProgress = (share: number) => (upload.progress = share)
      const source = (await prepare?.(upload.source)) ?? upload.source
      const file = await uploadFile(source, { read, signal: control.signal, onProgress })
      await onStored?.(file, upload)
      upload.file = file
    } catch (error) {
      upload.error = error
    }
    running.delete(upload)
    startNext()
  }

  function startNext() {
    for (const upload of waiting.splice(0, atOnce - running.size)) void send(upload)
  }

  function retry(upload: Upload) {
    Object.assign(upload, { progress: 0, error: undefined })
    waiting.push(upload)
    startNext()
  }

  function add(files: Iterable<File>) {
    for (const source of files) {
      const upload = reactive<Upload>({ key: ++keys, source, progress: 0 })
      uploads.push(upload)
      retry(upload)
    }
  }

  /** Takes an upload off the list, and cancels it if it still runs. A stored file stays. */
  function remove(upload: Upload) {
    running.get(upload)?.abort()
    for (const list of [waiting, uploads]) if (list.includes(upload)) list.splice(list.indexOf(upload), 1)
  }

  /** Puts files that are stored already at the start of the list. */
  function restore(files: StoredFile[]) {
    const sourceOf = (file: StoredFile) => new File([], file.name, { type: file.media_type })
    uploads.unshift(
      ...files.map((file) => reactive<Upload>({ key: ++keys, source: sourceOf(file), progress: 1, file })),
    )
  }

  return { uploads, add, retry, remove, restore }
}
