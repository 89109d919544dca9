import type { RouteRecordRaw } from 'vue-router'

const editor = () => import('./editor/EditorPage.vue')

export const pipelineRoutes: RouteRecordRaw = {
  path: 'sheets',
  children: [
    { path: '', component: () => import('./PipelinesPage.vue') },
    { path: 'new', component: editor },
    { path: 'runs/:id', props: true, component: () => import('./run/RunPage.vue') },
    { path: ':id', props: true, component: () => import('./PipelinePage.vue') },
    { path: ':id/edit', props: true, component: editor },
  ],
}
