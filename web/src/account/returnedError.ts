import { shallowRef } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { ApiError } from '@/api/problem'

/** The failure that a trip to a provider came back with. It leaves the address, so that a reload doesn't show it again. */
export function useReturnedError(parameter = 'error') {
  const { [parameter]: code, ...query } = useRoute().query
  if (code) void useRouter().replace({ query })
  return shallowRef<unknown>(typeof code === 'string' ? new ApiError(0, code) : undefined)
}
