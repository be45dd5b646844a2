import { useRouter } from 'vue-router'
import type { Skill } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { language } from '@/i18n'

export const isOn = (skill: Skill) => skill.enabled && !skill.needs_settings
export const isUsable = (skill: Skill) => isOn(skill) && skill.errors.length === 0

/** Gives the function that starts a skill in a new chat, and goes there. */
export function useSkillChat() {
  const { chats } = useDesk()
  const router = useRouter()

  return async (skill: Skill, request = '') => {
    const turn = await chats.send(null, `/${skill.name} ${request.trim()}`.trim())
    await router.push(`/chat/${turn.session_id}`)
  }
}

const TRIGGERS_SHOWN = 3

/** A few phrases to type as they are, in the user's language if there are any. */
export function sampleTriggers({ triggers }: Skill): string[] {
  const plain = triggers.filter((phrase) => !phrase.includes('{'))
  const own = plain.filter((phrase) => /\p{Script=Han}/u.test(phrase) === (language.value === 'zh'))
  return (own.length > 0 ? own : plain).slice(0, TRIGGERS_SHOWN)
}
