import { defineAsyncComponent, type Component } from 'vue'
import type { Part } from '@/api/types'
import ReasoningPart from './ReasoningPart.vue'
import TextPart from './TextPart.vue'

/**
 * How each type of part is drawn. A component gets `part`, and `isGrowing` while that is the end of a running reply.
 * A type from a newer server is left out.
 */
export const partComponents: Partial<Record<Part['type'], Component>> = {
  text: TextPart,
  reasoning: ReasoningPart,
  citations: defineAsyncComponent(() => import('@/citations/CitationsPart.vue')),
  tool_call: defineAsyncComponent(() => import('@/tools/call/CallPart.vue')),
  summary: defineAsyncComponent(() => import('@/agents/SummaryPart.vue')),
  agent_message: defineAsyncComponent(() => import('@/agents/AgentMessagePart.vue')),
}
