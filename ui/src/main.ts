import { tauriBackend } from './backend/tauri'
import { launch } from './launch'

launch(tauriBackend, '#app')
