import { expect, it, vi } from 'vitest'
import { createApp } from 'vue'
import type { User } from '@/api/types'
import ImpersonationBanner from './ImpersonationBanner.vue'

const { handlers, reload } = vi.hoisted(() => ({
  handlers: new Map<string, () => void>(),
  reload: vi.fn(() => Promise.resolve()),
}))
vi.mock('@/events', () => ({
  onEvent(type: string, handler: () => void) {
    handlers.set(type, handler)
    return () => handlers.delete(type)
  },
}))
vi.mock('@/account/session', () => ({ useSession: () => ({ reload }) }))

it('asks who is signed in whenever the stream is back, as it is once the time is up', () => {
  const impersonation = { admin_id: 'root', admin_name: 'Root', expires_at: '2026-01-01T12:00:00Z' }
  const app = createApp(ImpersonationBanner, { user: { name: 'Ada' } as User, impersonation })
  app.mount(document.createElement('div'))
  handlers.get('ready')?.()
  expect(reload).toHaveBeenCalledOnce()
  app.unmount()
  expect(handlers.size).toBe(0)
})
