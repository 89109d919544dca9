import { shallowReactive } from 'vue'
import type { Message, Part } from '@/api/types'
import { currentParts, isUnfinished, Overlay, type LiveReply } from './overlay'
import type { StreamEvent } from './types'

const overlay = new Overlay()
const drawn = shallowReactive(new Map<string, LiveReply>())
const changed = new Set<string>()

/** A reply's streamed text. Reactive for that reply alone, and changes at most once a frame. */
export function liveReply(messageId: string): LiveReply | undefined {
  return drawn.get(messageId)
}

/** A message's parts as they read now. */
export function replyParts(message: Message): Part[] {
  return currentParts(message, isUnfinished(message) ? liveReply(message.id) : undefined)
}

/** Feeds `liveReply`. */
export function followLiveReplies(event: StreamEvent): void {
  for (const id of overlay.apply(event)) {
    if (changed.size === 0) requestAnimationFrame(publish)
    changed.add(id)
  }
}

export function forgetLiveReplies(): void {
  overlay.replies.clear()
  drawn.clear()
}

function publish(): void {
  for (const id of changed) {
    const reply = overlay.replies.get(id)
    if (reply) drawn.set(id, reply)
    else drawn.delete(id)
  }
  changed.clear()
}
