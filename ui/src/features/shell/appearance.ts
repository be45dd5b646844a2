import { onScopeDispose, ref, watchEffect, type Ref } from 'vue'
import type { Status } from '@/backend/protocol'
import { language, locale, systemLanguage } from '@/i18n'

/** Keeps the language and the theme in step with the settings, and with the system until there are any. */
export function useAppearance(status: Ref<Status | null>) {
  const query = matchMedia('(prefers-color-scheme: dark)')
  const systemIsDark = ref(query.matches)
  const follow = () => (systemIsDark.value = query.matches)
  query.addEventListener('change', follow)
  onScopeDispose(() => query.removeEventListener('change', follow))

  watchEffect(() => {
    language.value = status.value?.language ?? systemLanguage()
    const theme = status.value?.settings.theme
    document.documentElement.classList.toggle('dark', theme ? theme === 'dark' : systemIsDark.value)
  })
  watchEffect(() => (document.documentElement.lang = locale.value))
}
