import { createPinia, setActivePinia } from 'pinia'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { effectScope, nextTick } from 'vue'
import { ApiError } from '@/api/problem'
import type { Approval } from '@/api/types'
import { approval } from '@/events/testing'
import { useSettling } from './cards/settle'
import { setNotifications, useNotifications } from './notifications'
import { useInbox } from './store'

const { listeners, router } = vi.hoisted(() => ({
  listeners: [] as [string, (data: object) => void][],
  router: { currentRoute: { value: { path: '/' } }, push: vi.fn() },
}))
vi.mock('@/events', () => ({ onEvent: (...listener: (typeof listeners)[0]) => listeners.push(listener) }))
vi.mock('vue-router', () => ({ useRouter: () => router }))

const emit = (type: string, data = {}) => listeners.forEach(([wanted, handler]) => wanted === type && handler(data))
const ids = () => useInbox().items.map(({ id }) => id)

/** The server lists these approvals, one to a page. */
function serve(...approvals: Approval[]) {
  vi.stubGlobal('fetch', async ({ url }: Request) => {
    const items = url.includes('/approvals') ? approvals : []
    const at = Number(new URL(url).searchParams.get('cursor'))
    return Response.json({ items: items.slice(at, at + 1), next_cursor: items[at + 1] ? String(at + 1) : null })
  })
}

beforeEach(() => {
  listeners.length = 0
  setActivePinia(createPinia())
  serve()
})

describe('the inbox', () => {
  it('holds every page, oldest first', async () => {
    serve(approval('new', { created_at: '2026-01-02T00:00:00Z' }), approval('old'))
    await useInbox().load()
    expect(ids()).toEqual(['old', 'new'])
  })

  it('keeps what opened and closed while its list was on the way', async () => {
    serve(approval('settled'))
    const loading = useInbox().load()
    emit('approval.opened', { approval: approval('fresh') })
    emit('approval.closed', { id: 'settled' })
    await loading
    expect(ids()).toEqual(['fresh'])
  })

  it('drops what closed while the tab was not listening, and what belongs to a deleted chat', async () => {
    const inbox = useInbox()
    emit('approval.opened', { approval: approval('missed') })
    serve(approval('kept'), approval('deleted', { conversation_id: 'd' }))
    await inbox.load()
    emit('conversation.deleted', { conversation_id: 'd' })
    expect(ids()).toEqual(['kept'])
  })
})

describe('a decision', () => {
  it.each([
    ['closes the request', () => Promise.resolve(), []],
    ['closes it if another was first', () => Promise.reject(new ApiError(409, 'already_decided')), []],
    ['leaves it open if it did not arrive', () => Promise.reject(new ApiError(0, 'offline')), ['a']],
  ])('%s', async (_, request, open) => {
    const settling = useSettling('a')
    emit('approval.opened', { approval: approval('a') })
    await settling.run('allow', request)
    expect([ids(), !!settling.error]).toEqual([open, open.length > 0])
  })

  it('is the only one sent while it is on its way', async () => {
    const [settling, deny] = [useSettling('a'), vi.fn()]
    await Promise.all([settling.run('allow', () => Promise.resolve()), settling.run('deny', deny)])
    expect(deny).not.toHaveBeenCalled()
  })
})

describe('a notification', () => {
  let shown: Set<object>

  /** Two tabs, of which the first has the focus and is at `path`, hear of an approval. */
  function announce(path: string) {
    const held = new Set<string>()
    const request = (name: string, _: object, use: (lock: object | null) => unknown) =>
      use(held.has(name) ? null : held.add(name))
    vi.stubGlobal('navigator', { locks: { request } })
    vi.spyOn(document, 'hasFocus').mockReturnValue(false).mockReturnValueOnce(true)
    router.currentRoute.value.path = path
    for (const tab of [effectScope(), effectScope()]) tab.run(useNotifications)
    emit('approval.opened', { approval: approval('a') })
  }

  beforeEach(async () => {
    vi.useFakeTimers()
    shown = new Set()
    class FakeNotification {
      static permission = 'granted'
      static requestPermission = () => Promise.resolve('granted')
      constructor() {
        shown.add(this)
      }
      close = () => shown.delete(this)
    }
    vi.stubGlobal('Notification', FakeNotification)
    await setNotifications(true)
  })
  afterEach(() => void vi.useRealTimers())

  it('shows once across tabs, and goes when the request is settled', async () => {
    announce('/c/other')
    await vi.runAllTimersAsync()
    expect(shown.size).toBe(1)
    emit('approval.closed', { id: 'a' })
    await nextTick()
    await vi.runAllTimersAsync()
    expect(shown.size).toBe(0)
  })

  it.each<[string, () => unknown]>([
    ['the user is looking at the chat', () => announce('/c/c')],
    ['the user is looking at the inbox', () => announce('/inbox')],
    ['the user has not asked for any', () => setNotifications(false).then(() => announce('/'))],
    ['the request is settled at once', () => [announce('/'), emit('approval.closed', { id: 'a' })]],
  ])('does not show if %s', async (_, happen) => {
    await happen()
    await vi.runAllTimersAsync()
    expect(shown.size).toBe(0)
  })
})
