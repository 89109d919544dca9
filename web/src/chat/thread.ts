import { ref, shallowRef } from 'vue'
import { ApiError } from '@/api/problem'
import type { Message, ToolChoice } from '@/api/types'
import type { Place } from '@/conversations/place'
import type { StoredFile } from '@/files/upload'
import { filesOf, hasGap, provisional, UNCONFIRMED, withMessage, withNewestPage } from './branch'
import { newId, requestsFor, type Extras, type TurnIds } from './requests'

/** The events of one change arrive together, in any order, well within this time. */
const SETTLE_MS = 50
const LARGEST_PAGE = 200
const GLIMPSE = 6

/** `new` is a chat that the server has no message of yet. */
export type Phase = 'new' | 'loading' | 'ready' | 'failed' | 'missing' | 'deleted'

/**
 * The active branch of one conversation, kept right from pages, events and the user's own changes,
 * in whatever order they arrive. A change shows at once. If it is refused, it is undone and the call rejects.
 */
export class Thread {
  readonly id: string
  readonly phase = ref<Phase>('new')
  readonly messages = shallowRef<Message[]>([])
  readonly olderCursor = ref<string | null>(null)
  readonly loadError = shallowRef<unknown>()
  /** The tools picked here. Every reply that is asked for gets them; without a pick, the last choice carries on. */
  readonly pickedTools = shallowRef<ToolChoice>()
  /** The knowledge bases that go with the next message: for it alone, or for the chat to keep. */
  readonly pickedKnowledge = shallowRef<{ knowledge_base_ids: string[]; keep_knowledge: boolean }>()

  private readonly server
  /** The events since the running refresh began, which its page may be older than. */
  private sinceRefresh?: Message[]
  private needsRefresh = false
  private changesInFlight = 0
  private lastChange: Promise<unknown> = Promise.resolve()
  private leafCheck?: ReturnType<typeof setTimeout>
  /** A send that failed, which the server may have got all the same. */
  private doubtful?: { content: string; ids: TurnIds }

  /** Without an id, it is a new conversation, which its first message creates in `place`. `page` reads another user's. */
  constructor(
    id?: string,
    readonly place: Place = {},
    page?: ReturnType<typeof requestsFor>['page'],
  ) {
    this.id = id ?? newId()
    this.server = requestsFor(this.id)
    if (page) this.server.page = page
    if (id) this.phase.value = 'loading'
  }

  /** Loads the newest page. It waits for changes on their way, which the page would not show. */
  async refresh(): Promise<void> {
    this.needsRefresh = this.changesInFlight > 0
    if (this.needsRefresh || this.phase.value === 'new' || this.phase.value === 'deleted') return
    const events: Message[] = (this.sinceRefresh = [])
    try {
      const page = await this.server.page()
      // Joining the event stream starts another refresh, which the first drawing need not wait for.
      if (this.sinceRefresh !== events && this.phase.value !== 'loading') return
      const branch = withNewestPage(this.messages.value, page.items)
      if (branch.length === page.items.length) this.olderCursor.value = page.next_cursor
      this.messages.value = events.reduce(withMessage, branch)
      this.phase.value = 'ready'
    } catch (error) {
      if (this.sinceRefresh === events) this.failToLoad(error)
    } finally {
      if (this.sinceRefresh === events) this.sinceRefresh = undefined
    }
  }

  /** Makes up for a refresh that failed while the server was away. */
  recover(): void {
    if (this.needsRefresh) void this.refresh()
  }

  async loadOlder(limit?: number): Promise<void> {
    const cursor = this.olderCursor.value
    if (!cursor) return
    const page = await this.server.page(cursor, limit)
    if (cursor !== this.olderCursor.value) return
    this.messages.value = [...page.items, ...this.messages.value]
    this.olderCursor.value = page.next_cursor
  }

  receive(message: Message): void {
    this.sinceRefresh?.push(message)
    this.messages.value = withMessage(this.messages.value, message)
    if (hasGap(this.messages.value)) void this.refresh()
  }

  /** Follows the conversation to a branch that was chosen elsewhere. */
  receiveLeaf(leafId: string | null): void {
    clearTimeout(this.leafCheck)
    this.leafCheck = setTimeout(() => {
      if (leafId !== (this.messages.value.at(-1)?.id ?? null)) void this.refresh()
    }, SETTLE_MS)
  }

  receiveDeletion(): void {
    this.phase.value = 'deleted'
    this.sinceRefresh = undefined
  }

  async send(text: string, model?: string, extras: Extras = {}, files: StoredFile[] = []): Promise<void> {
    const fileIds = files.map(({ id }) => id)
    const content = [text, ...fileIds].join()
    const ids = this.doubtful?.content === content ? this.doubtful.ids : { id: newId(), reply_id: newId() }
    const isSent = (message: Message) => message.id === ids.id || message.id === ids.reply_id
    const before = this.messages.value
    const tools = this.pickedTools.value
    const knowledge = this.pickedKnowledge.value
    this.doubtful = undefined
    if (!before.some(isSent))
      this.messages.value = [
        ...before,
        ...this.turn(ids, text, files, model).map((message) => ({ ...message, assistant_id: extras.assistant_id })),
      ]
    await this.change(async () => {
      try {
        if (this.phase.value === 'new') await this.server.create(this.place)
        await this.server.send({
          ...ids,
          text,
          model,
          tools,
          ...knowledge,
          ...extras,
          file_ids: files.length ? fileIds : undefined,
        })
      } catch (error) {
        // Its event can arrive although the response got lost.
        if (!this.messages.value.some((message) => isSent(message) && message.revision !== UNCONFIRMED)) {
          this.messages.value = this.messages.value.filter((message) => !isSent(message))
          this.doubtful = { content, ids }
          throw error
        }
      }
      if (this.pickedKnowledge.value === knowledge) this.pickedKnowledge.value = undefined
      if (this.phase.value === 'new') this.phase.value = 'ready'
    })
  }

  /** Without `files`, those of the original stay. */
  edit(original: Message, text: string, model?: string, files?: StoredFile[]): Promise<void> {
    const ids = { id: newId(), reply_id: newId() }
    const turn = this.turn(ids, text, files ?? filesOf(original), model ?? original.model, original)
    const body = { ...ids, text, model, tools: this.pickedTools.value, file_ids: files?.map(({ id }) => id) }
    return this.branchOff(original, turn, () => this.server.edit(original.id, body))
  }

  regenerate(original: Message, model?: string): Promise<void> {
    const fields = { id: newId(), conversation_id: this.id, parent_id: original.parent_id }
    const reply = provisional({ ...fields, model: model ?? original.model }, null, original)
    const body = { reply_id: reply.id, model, tools: this.pickedTools.value }
    return this.branchOff(original, [reply], () => this.server.regenerate(original.id, body))
  }

  /** Shows the newest branch through a message. */
  switchTo(messageId: string): Promise<void> {
    this.needsRefresh = true
    return this.change(() => this.server.setLeaf(messageId))
  }

  has(messageId: string): boolean {
    return this.messages.value.some(({ id }) => id === messageId)
  }

  /** A message and the few before it, in one request however far back it is. They do not join the branch. */
  async glimpse(messageId: string): Promise<Message[]> {
    return (await this.server.page(messageId, GLIMPSE)).items
  }

  /** Loads back to a message, on another branch if this one does not pass through it. */
  async reach(messageId: string): Promise<void> {
    if (this.has(messageId)) return
    const { leaf_id: leafId } = await this.server.show(messageId)
    // The events of the switch start refreshes too, and only the last one counts.
    for (let tries = 0; tries < 5 && leafId !== this.messages.value.at(-1)?.id; tries++) await this.refresh()
    while (!this.has(messageId) && this.olderCursor.value) await this.loadOlder(LARGEST_PAGE)
  }

  /** Waits for the messages on their way, so that it stops their replies too. */
  stop(): Promise<void> {
    return this.change(this.server.stop)
  }

  private turn(
    ids: TurnIds,
    text: string,
    files: StoredFile[],
    model: string | null = null,
    replaces?: Message,
  ): Message[] {
    const parentId = replaces ? replaces.parent_id : (this.messages.value.at(-1)?.id ?? null)
    const question = provisional({ id: ids.id, conversation_id: this.id, parent_id: parentId, model }, text, replaces)
    question.parts.push(...files.map((file) => ({ type: 'file' as const, text: '', file })))
    return [question, provisional({ id: ids.reply_id, conversation_id: this.id, parent_id: ids.id, model }, null)]
  }

  private async branchOff(original: Message, added: Message[], request: () => Promise<unknown>): Promise<void> {
    // It may be on screen only as part of a glimpse.
    if (!this.has(original.id)) await this.reach(original.id)
    const before = this.messages.value
    const index = before.findIndex((message) => message.id === original.id)
    this.messages.value = [...before.slice(0, Math.max(index, 0)), ...added]
    return this.change(() =>
      request().catch((error: unknown) => {
        this.messages.value = before
        throw error
      }),
    )
  }

  /** Changes reach the server one at a time, in the order in which they were made. */
  private async change(request: () => Promise<unknown>): Promise<void> {
    if (this.sinceRefresh) this.needsRefresh = true
    this.sinceRefresh = undefined
    this.changesInFlight++
    const sent = this.lastChange.then(request)
    this.lastChange = sent.catch(() => (this.needsRefresh = true))
    try {
      await sent
    } finally {
      if (--this.changesInFlight === 0 && this.needsRefresh) void this.refresh()
    }
  }

  /** Messages already on screen stay there, unless the conversation is gone. */
  private failToLoad(error: unknown): void {
    const isShown = this.phase.value === 'ready'
    this.loadError.value = error
    this.needsRefresh = true
    if (error instanceof ApiError && [400, 404, 422].includes(error.status))
      this.phase.value = isShown ? 'deleted' : 'missing'
    else if (!isShown) this.phase.value = 'failed'
  }
}
