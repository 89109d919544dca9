import type { PromptArgument, PromptRequest, ToolChoice } from '@/api/types'

/** A prompt as the palette offers it. */
export interface PickedPrompt {
  title: string
  asks: PromptArgument[]
  request: PromptRequest
}

/** What the palettes have chosen for the next message alone. */
export interface Picks {
  /** With the model and the tools that the user has put in the place of the assistant's own. */
  assistant?: { id: string; model?: string; tools?: ToolChoice }
  prompt?: PickedPrompt
}
