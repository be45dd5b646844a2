import { createApp } from 'vue'
import { createWebHashHistory } from 'vue-router'
import App from './App.vue'
import type { Backend } from './backend'
import { createDesk, deskKey } from './desk'
import { createPages } from './router'
import './styles/index.css'

/** Starts the window's app in `container`, and returns the function that ends it. */
export function launch(backend: Backend, container: string | Element): () => void {
  const app = createApp(App)
  const desk = createDesk(backend)
  app.provide(deskKey, desk)
  app.use(createPages(createWebHashHistory(), desk.sessions.lastOpened))
  app.mount(container)
  return () => app.unmount()
}
