import type { RouteRecordRaw } from 'vue-router'
import ChatPage from '@/chat/ChatPage.vue'
import ChatSidebar from '@/shell/ChatSidebar.vue'

const chat = { default: ChatPage, sidebar: ChatSidebar }

/** Projects and assistants have the same pages. A tab's `setup` is handed down by SetupPage. */
function pagesOf(kind: 'projects' | 'assistants', ownTabs: RouteRecordRaw[] = []): RouteRecordRaw[] {
  return [
    {
      path: kind,
      props: { default: { kind } },
      components: { default: () => import('./setup/GridPage.vue'), sidebar: ChatSidebar },
    },
    {
      path: `${kind}/:setupId`,
      props: { default: ({ params }) => ({ kind, id: String(params.setupId).toLowerCase() }) },
      components: { default: () => import('./setup/SetupPage.vue'), sidebar: ChatSidebar },
      children: [
        { path: '', component: () => import('./setup/ChatsTab.vue') },
        { path: 'prompt', component: () => import('./setup/PromptTab.vue') },
        { path: 'settings', component: () => import('./setup/SettingsTab.vue') },
        { path: 'tools', component: () => import('./setup/ToolsTab.vue') },
        { path: 'danger', component: () => import('./setup/DangerTab.vue') },
        ...ownTabs,
      ],
    },
  ]
}

export const workspaceRoutes: RouteRecordRaw[] = [
  ...pagesOf('projects', [{ path: 'knowledge', component: () => import('@/knowledge/ProjectKnowledge.vue') }]),
  ...pagesOf('assistants'),
  { path: 'projects/:projectId/new', components: chat },
  { path: 'projects/:projectId/c/:id', components: chat },
  { path: 'assistants/:assistantId/new', components: chat },
]
