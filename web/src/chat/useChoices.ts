import { computed, type Ref } from 'vue'
import type { Conversation, Preferences } from '@/api/types'
import type { Picks } from '@/workspace/composer/picks'
import { useAssistants } from '@/workspace/store'
import { useModels } from './models'
import type { Extras } from './requests'
import type { Thread } from './thread'
import { useModelChoice } from './useModelChoice'

interface Chat {
  thread: () => Thread
  conversation: Readonly<Ref<Conversation | undefined>>
  /** What the chat inherits, the nearest first. */
  levels: Readonly<Ref<Pick<Preferences, 'model' | 'tools'>[] | undefined>>
  picks: Ref<Picks>
}

/** The model and the tools of the next message, as the server would resolve them. With an assistant called on, a change is for that message alone. */
export function useChoices({ thread, conversation, levels, picks }: Chat, userId: string) {
  const models = useModels()
  const chatModel = useModelChoice(thread, () => levels.value?.map((level) => level.model), userId)
  const called = computed(() => picks.value.assistant && useAssistants().byId.get(picks.value.assistant.id))
  const calledTools = computed(() => called.value && (picks.value.assistant?.tools ?? called.value.tools))

  function change(fields: Omit<NonNullable<Picks['assistant']>, 'id'>): boolean {
    const { assistant } = picks.value
    if (called.value && assistant) picks.value = { ...picks.value, assistant: { ...assistant, ...fields } }
    return !!called.value
  }

  const model = computed({
    get: () =>
      called.value
        ? models.firstAvailable(picks.value.assistant?.model, called.value.model, chatModel.value)
        : chatModel.value,
    set: (model) => change({ model }) || (chatModel.value = model),
  })

  const tools = computed({
    get: () =>
      calledTools.value ??
      thread().pickedTools.value ??
      conversation.value?.tools ??
      levels.value?.find((level) => level.tools)?.tools ??
      {},
    set: (tools) => change({ tools }) || (thread().pickedTools.value = tools),
  })

  const extras = computed<Extras>(() => ({
    assistant_id: called.value?.id,
    prompt: picks.value.prompt?.request,
    ...(calledTools.value && { tools: calledTools.value }),
  }))

  return { model, tools, extras }
}
