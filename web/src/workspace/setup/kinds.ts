// Projects and assistants share their pages. This is all that differs between them.
import { Bot, Folder } from '@lucide/vue'
import type { Component } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Project, SetupChange, ToolChoice } from '@/api/types'
import { useAssistants, useProjects } from '../store'

export type KindName = 'projects' | 'assistants'
export type Setup = Project & { avatar?: string }
type Change = SetupChange & { avatar?: string }

/** What each tab of SetupPage is given. */
export interface TabProps {
  kind: KindName
  setup: Setup
}

interface Shelf {
  list: { items: Setup[]; loaded: boolean; error: unknown; retry(): unknown; reload(): unknown }
  byId: Map<string, Setup>
  put(setup: Setup): void
  forget(id: string): void
}

function kind(name: KindName, icon: Component, shelf: () => Shelf, placeKey: 'project_id' | 'assistant_id') {
  const at = (id: string) => ({ path: { id } })
  const shown = (setup: Setup) => (shelf().put(setup), setup)
  return {
    icon,
    shelf,
    placeKey,
    create: (body: Change) => unwrap(api.POST(`/${name}`, { body })).then(shown),
    update: (id: string, body: Change) => unwrap(api.PATCH(`/${name}/{id}`, { params: at(id), body })).then(shown),
    async setTools(setup: Setup, tools?: ToolChoice) {
      await unwrap(api.PUT(`/${name}/{id}/tools`, { params: at(setup.id), body: { tools } }))
      shown({ ...setup, tools })
    },
    remove: (id: string) => unwrap(api.DELETE(`/${name}/{id}`, { params: at(id) })),
  }
}

export const kinds = {
  projects: kind('projects', Folder, useProjects, 'project_id'),
  assistants: kind('assistants', Bot, useAssistants, 'assistant_id'),
}
