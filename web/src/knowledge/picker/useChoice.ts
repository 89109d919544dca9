import { computed } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Thread } from '@/chat/thread'
import { useConversations } from '@/conversations/store'
import { toastError } from '@/ui/toast'
import { at, useProjectBase } from '../store'

export type Scope = 'chat' | 'message'

/** The bases that the next message will search: its own, else the chat's, else the project's. */
export function useChoice(thread: () => Thread, projectId: () => string | undefined) {
  const conversations = useConversations()
  const project = useProjectBase(projectId)
  const pick = computed(() => thread().pickedKnowledge.value)
  const own = computed(() => pick.value?.knowledge_base_ids ?? conversations.byId.get(thread().id)?.knowledge_base_ids)
  const ids = computed(() => own.value ?? (project.baseId.value ? [project.baseId.value] : []))
  const scope = computed<Scope>(() => (pick.value?.keep_knowledge === false ? 'message' : 'chat'))
  let saving: Promise<unknown> = Promise.resolve()

  /** Without ids, the project's base applies again. A chat that does not exist yet gets its choice with its first message. */
  function choose(chosen: string[] | undefined, forScope: Scope) {
    const { id, phase, pickedKnowledge } = thread()
    const picked = chosen && { knowledge_base_ids: chosen, keep_knowledge: forScope === 'chat' }
    pickedKnowledge.value = picked
    if (forScope === 'message' || phase.value === 'new') return
    saving = saving
      .then(() => unwrap(api.PUT('/conversations/{id}/knowledge', { ...at(id), body: { knowledge_base_ids: chosen } })))
      .then(() => conversations.load(id))
      .catch(toastError)
      .finally(() => pickedKnowledge.value === picked && (pickedKnowledge.value = undefined))
  }

  return { ids, scope, choose, overridesProject: computed(() => !!own.value && !!project.baseId.value) }
}
