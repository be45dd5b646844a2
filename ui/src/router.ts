import type { Ref } from 'vue'
import { createRouter, type RouteLocationRaw, type RouterHistory } from 'vue-router'
import ChatPage from './features/chat/ChatPage.vue'

export function createPages(history: RouterHistory, lastOpened: Readonly<Ref<string | null>>) {
  return createRouter({
    history,
    routes: [
      // Every launch shows the chat, so loading it lazily would only add a round trip.
      { name: 'chat', path: '/chat/:id?', component: ChatPage, props: ({ params }) => ({ id: params.id || null }) },
      { name: 'skills', path: '/skills', component: () => import('./features/skills/SkillsPage.vue') },
      { name: 'servers', path: '/servers', component: () => import('./features/servers/ServersPage.vue') },
      { name: 'notes', path: '/notes', component: () => import('./features/notes/NotesPage.vue') },
      {
        // As children, both pages keep the monitor marked in the side bar.
        path: '/monitor',
        children: [
          { name: 'monitor', path: '', component: () => import('./features/monitor/MonitorPage.vue') },
          { name: 'turn', path: 'turn/:id(\\d+)', component: () => import('./features/inspect/TurnPage.vue'), props: ({ params }) => ({ id: Number(params.id) }) },
        ],
      },
      { name: 'settings', path: '/settings', component: () => import('./features/settings/SettingsPage.vue') },
      { path: '/:rest(.*)', redirect: (): RouteLocationRaw => `/chat/${lastOpened.value ?? ''}` },
    ],
  })
}
