// Completes a skill, or an MCP server's prompt, after `/` at the start of a message.

import { ChatLineSquare, MagicStick } from '@element-plus/icons-vue'
import type { McpPrompt } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { isUsable } from '@/features/skills/skills'
import { say, t } from '@/i18n'
import { matches } from '@/lib/search'
import type { Completer, Completion, Typed } from './completion'

/** The slash key gives one of the other two signs while a Chinese input method is on. */
const COMMAND = /^[/／、](\S*)/

export interface ChosenPrompt {
  server: string
  prompt: McpPrompt
}

function commandAt(text: string, caret: number): Typed | null {
  const search = COMMAND.exec(text.slice(0, caret))?.[1]
  return search?.length === caret - 1 ? { start: 0, search } : null
}

/** Puts a prompt's text in the place of the command that asked for it. */
export const withPrompt = (text: string, prompt: string) => prompt + text.replace(COMMAND, '')

export function useCommands(onPrompt: (chosen: ChosenPrompt) => void): Completer {
  const { current: status } = useDesk().status

  function skills(search: string): Completion[] {
    return (status.value?.skills ?? [])
      .filter((skill) => isUsable(skill) && matches(search, skill.name, skill.title.en, skill.title.zh))
      .map(({ name, title, description }) => {
        const note = [say(title), say(description)].filter((words) => words && words !== name).join(' · ')
        return { key: `/${name}`, icon: MagicStick, label: `/${name}`, note, text: `/${name}` }
      })
  }

  function prompts(search: string): Completion[] {
    return (status.value?.mcp_servers ?? [])
      .filter(({ enabled }) => enabled)
      .flatMap(({ name: server, prompts }) => prompts.map((prompt) => ({ server, prompt, label: `/${server}:${prompt.name}` })))
      .filter(({ label }) => matches(search, label.slice(1)))
      .map(({ label, ...chosen }) => ({ key: label, icon: ChatLineSquare, label, note: chosen.prompt.description, onChosen: () => onPrompt(chosen) }))
  }

  function find(search: string) {
    // A name that is typed in full comes first, so that Enter never turns it into another.
    const isExact = ({ label }: Completion) => Number(label === `/${search}`)
    return [...skills(search), ...prompts(search)].sort((a, b) => isExact(b) - isExact(a))
  }

  return { name: 'command', label: () => t.value.chat.commands, at: commandAt, find }
}
