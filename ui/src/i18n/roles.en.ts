// The English for which model does which work, and for what is sent where.

import { count } from './count'

export const rolesEn = {
  roles: {
    title: 'Models for each job',
    document: 'Document model',
    documentHint: 'Works through long documents, part by part.',
    sameAsChat: 'Same as the chat model',
    vision: 'Vision model',
    visionHint: 'Reads pictures, screenshots and scanned pages.',
    embedding: 'Embedding model',
    embeddingHint: 'Helps search find passages by their meaning. Search also works without one.',
    noVision: (title: string, size: string) => `No model is ready to read pictures. To have them read, install ${title} (${size}).`,
    offline: 'Without the internet, use “Import a file” above.',
  },
  stronger: {
    title: 'A stronger model (optional)',
    name: 'Stronger model',
    none: 'None chosen',
    intro: 'A larger model, such as one on your company’s server, can check the work or take the lead.',
    choose: 'Choose…',
    chooseTitle: 'Choose a stronger model',
    addressHint: 'Leave this empty to use the chat model’s server.',
    keyHint: 'If one is saved for this server, leave this empty to keep it.',
    list: 'List its models',
    listFirst: 'List the models first',
    noModels: 'This server has no chat models. Ask its administrator.',
    chatServer: 'The chat model’s server',
    places: { this_pc: 'This PC', intranet: 'Intranet', outside: 'Outside your network' },
    leaves: 'In L2 and L3, your requests and the contents of your files leave this PC and are sent to this server.',
    mayLeave: 'In L2 and L3, your requests and the contents of your files are sent to this server.',
    tier: 'How it takes part',
    tiers: {
      l1: 'The chat model does the work, and nothing is sent to the stronger model.',
      l2: 'The chat model does the work, then corrects it after the stronger model has checked it.',
      l3: 'The stronger model does the work, and may hand simple parts to the chat model.',
    },
    needed: 'Choose a stronger model to use L2 or L3.',
    local: 'Local models',
    requests: (amount: number) => count(amount, 'request'),
  },
  sent: {
    title: 'What was sent, and where',
    line: (what: string, model: string, address: string, tokens: number) => `Sent to ${model} at ${address}: ${what} (about ${count(tokens, 'token')})`,
  },
  clients: {
    title: 'For other agents',
    show: 'Let Codex, Claude Code, Cursor, VS Code or Trae hand work to Deskhand',
    program: 'Program to set up',
  },
}
