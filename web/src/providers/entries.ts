import { api, unwrap } from '@/api/client'
import type { ProviderModel, ProviderModelChange } from '@/api/types'

/** The requests about one provider's models. */
export function entriesOf(id: string) {
  const path = { id }
  const one = (entry: ProviderModel) => ({ path: { id, model: entry.id } })
  return {
    list: async () => (await unwrap(api.GET('/providers/{id}/models', { params: { path } }))).items,
    add: (model_id: string) => unwrap(api.POST('/providers/{id}/models', { params: { path }, body: { model_id } })),
    enable: (entries: ProviderModel[], enabled: boolean) =>
      unwrap(
        api.PATCH('/providers/{id}/models', { params: { path }, body: { ids: entries.map(({ id }) => id), enabled } }),
      ),
    update: (entry: ProviderModel, body: ProviderModelChange) =>
      unwrap(api.PATCH('/providers/{id}/models/{model}', { params: one(entry), body })),
    remove: (entry: ProviderModel) => unwrap(api.DELETE('/providers/{id}/models/{model}', { params: one(entry) })),
  }
}

export const isFree = (entry: ProviderModel) => entry.input_price === 0 && entry.output_price === 0
