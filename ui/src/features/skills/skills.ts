import { useRouter } from 'vue-router'
import type { Skill } from '@/backend/protocol'
import { useDesk } from '@/desk'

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
