import { computed, shallowRef } from 'vue'
import type { Language, Text } from '@/backend/protocol'
import { en } from './en'
import { zh } from './zh'

export const systemLanguage = (): Language => (navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en')

export const language = shallowRef(systemLanguage())
export const locale = computed(() => ({ en: 'en', zh: 'zh-CN' })[language.value])

/** The catalogue of the language in force. */
export const t = computed(() => ({ en, zh })[language.value])

/** The engine's words in the language in force. */
export const say = (text: Text) => text[language.value]
