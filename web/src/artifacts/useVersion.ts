import { shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Artifact, ArtifactVersion } from '@/api/types'

/** A version's content. The one before stays until the next has come, so that a change does not flash. */
export function useVersion(id: string, number: () => number) {
  const version = shallowRef<ArtifactVersion>()
  const error = shallowRef<unknown>()

  async function load() {
    const path = { id, number: number() }
    error.value = undefined
    try {
      const loaded = await unwrap(api.GET('/artifacts/{id}/versions/{number}', { params: { path } }))
      if (path.number === number()) version.value = loaded
    } catch (failure) {
      if (path.number === number()) error.value = failure
    }
  }

  watch(number, load, { immediate: true })
  return { version, error, load }
}

export function saveVersion(id: string, body: { base: number; content?: string; restore?: number }): Promise<Artifact> {
  return unwrap(api.POST('/artifacts/{id}/versions', { params: { path: { id } }, body }))
}

/** Tells the assistant how showing a version went. */
export function reportVersion(id: string, number: number, errors: string[]): Promise<unknown> {
  return unwrap(
    api.POST('/artifacts/{id}/versions/{number}/report', { params: { path: { id, number } }, body: { errors } }),
  )
}
