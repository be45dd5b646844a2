import { expect, it } from 'vitest'
import type { Chat } from '@/backend/protocol'
import { call, chat, draft, query, question, reply, skill, skillUse, text, turn } from '@/testing/records'
import { all, click, find, openWindow, settle, texts } from '@/testing/window'

const open = (fields: Partial<Chat>) =>
  openWindow('/chat/a', { get_chat: () => chat(fields), send: () => turn({ id: 2 }), draft_routine: () => draft({ is_new: true }), check_skill: () => skill() })

it('names the skill that a running turn takes up, and an older record does not take that back', async () => {
  const { emit } = await open({ turns: [turn()] })
  await emit({ type: 'turn_changed', turn: turn({ skill: skillUse() }) })
  window.dispatchEvent(new FocusEvent('focus'))
  await settle()
  expect(texts('turn-skill')).toEqual(['Skill: Weekly report'])
})

it('folds a routine’s tables away with their calls', async () => {
  await open({ turns: [turn({ status: 'done', skill: skillUse({ is_routine: true }) })], calls: [call({ query: query() })] })
  expect([texts('turn-skill'), all('query'), all('save-routine')]).toEqual([['Routine: Weekly report'], [], []])
  await click('tool-toggle')
  expect(all('query')).toHaveLength(1)
})

it('sends an offer with its turn’s attachments, while that turn is the last', async () => {
  const offers = [{ label: text('May'), request: '/weekly for May' }]
  const { sent } = await open({ turns: [turn({ status: 'done', skill: skillUse({ offers }) })], messages: [question({ attachments: ['/sales.xlsx'] }), reply()] })
  expect([texts('offer'), all('save-routine')]).toEqual([['May'], []])
  await click('offer')
  expect(sent('send')).toEqual([{ session_id: 'a', text: '/weekly for May', replaces: null, attachments: ['/sales.xlsx'] }])
  expect(all('offer')).toEqual([])
})

it('saves a chat’s calls as a routine after a review', async () => {
  const { sent } = await open({ calls: [call()] })
  await click('save-routine')
  expect([sent('draft_routine'), sent('save_skill'), all('skill-advice').length]).toEqual([[{ session_id: 'a' }], [], 1])
  await find('skill-id').setValue('sums')
  await click('skill-editor-submit')
  expect([sent('save_skill'), location.hash]).toMatchObject([[{ draft: { id: 'sums' } }], '#/skills'])
})
