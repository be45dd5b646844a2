// Protocol records with ordinary values. A spec names only the fields that matter to it.

import type {
  Chat, Code, Fault, McpServer, Message, Models, QueryResult, ServerSetup, Session, Skill, SkillDraft, SkillUse, Source, Status, Text, ToolCall, ToolInfo, Turn,
} from '@/backend/protocol'

export const text = (en: string, zh = en): Text => ({ en, zh })

export const fault = (code: Code, detail: string | null = null): Fault => ({ code, message: text(`Cause: ${code}`, `原因：${code}`), detail })

export const session = (fields: Partial<Session> = {}): Session => ({
  id: 'a', title: 'Sums', pinned: false, created_at: 1, updated_at: 1, snippet: null, ...fields,
})

export const turn = (fields: Partial<Turn> = {}): Turn => ({
  id: 1, session_id: 'a', status: 'running', error: null, notices: [], skill: null, superseded: false,
  started_at: Date.now(), finished_at: null, ...fields,
})

export const question = (fields: Partial<Message> = {}): Message => ({
  id: 1, session_id: 'a', turn_id: 1, role: 'user', content: 'What is 7319 * 482?', thinking: '',
  attachments: [], briefing: '', created_at: 1, ...fields,
})

export const reply = (fields: Partial<Message> = {}) => question({ id: 2, role: 'assistant', content: 'It is 3527758.', ...fields })

export const call = (fields: Partial<ToolCall> = {}): ToolCall => ({
  id: 1, session_id: 'a', turn_id: 1, message_id: 2, name: 'read_file', provider: { kind: 'built_in' },
  arguments: { path: 'notes.txt' }, label: text('Reading notes.txt'), summary: text('23 lines'), status: 'done',
  question: null, result: 'the notes', result_for_model: null, log: null, abridged: false, error: null, sources: [],
  fallback: null, pictures: 0, progress: null, query: null, saved: null, created_at: 1000, started_at: 1000, finished_at: 1040, ...fields,
})

export const source = (fields: Partial<Source> = {}): Source => ({
  file: 'notes.txt', detail: text('lines 1–23'), path: null, part: null, quote: null, ...fields,
})

export const query = (fields: Partial<QueryResult> = {}): QueryResult => ({
  table: { columns: ['Region', 'Sales'], rows: [['East', 1200.5], ['North', 980]], total: 2 },
  chart: null, unit: null, working: [], rows_used: null, rows_left_out: 0, ...fields,
})

/** One finished turn. */
export const chat = (fields: Partial<Chat> = {}): Chat => ({
  session: session(), turns: [turn({ status: 'done' })], messages: [question(), reply()], calls: [], has_earlier: false, ...fields,
})

export const tool = (fields: Partial<ToolInfo> = {}): ToolInfo => ({
  name: 'read_file', title: text('Read a file'), description: 'Reads a text file.', input_schema: {},
  provider: { kind: 'built_in' }, enabled: true, always_allowed: false, ...fields,
})

export const server = (fields: Partial<McpServer> = {}): McpServer => ({
  name: 'tickets', enabled: true, place: 'node tickets.js', service: { state: 'ready', error: null, restarts: 0 },
  tools: 0, prompts: [], has_resources: false, ...fields,
})

export const setup = (fields: Partial<ServerSetup> = {}): ServerSetup => ({
  name: 'tickets', command: 'node', args: ['tickets.js'], cwd: '', url: '', variables: [], timeout: null, disabled_tools: [], ...fields,
})

export const skill = (fields: Partial<Skill> = {}): Skill => ({
  id: 'weekly', name: 'weekly', title: text('Weekly report', '周报'), description: text('Sums up the week.'), kind: 'routine', origin: 'own',
  enabled: true, triggers: [], tools: null, scripts: [], programs: [], settings: null, needs_settings: false, errors: [], ...fields,
})

export const skillUse = (fields: Partial<SkillUse> = {}): SkillUse => ({
  name: 'weekly', title: text('Weekly report'), is_routine: false, waiting: null, offers: [], ...fields,
})

export const draft = (fields: Partial<SkillDraft> = {}): SkillDraft => ({
  id: 'weekly', is_new: false, files: [{ path: 'SKILL.md', text: 'Sum it up.' }, { path: 'steps.yaml', text: 'steps: []' }], ...fields,
})

export const models = (fields: Partial<Models> = {}): Models => ({
  installed: [{ name: 'small', bytes: 2 ** 30, uses_tools: true }, { name: 'tiny', bytes: null, uses_tools: false }],
  current: 'small', suggested: [], memory_bytes: 2 ** 33, ...fields,
})

export const status = (fields: Partial<Status> = {}, settings: Partial<Status['settings']> = {}): Status => ({
  settings: { model: null, server: null, has_key: false, workspace: '/documents', folders: [], language: null, theme: null, ...settings },
  overridden: [], language: 'en', data_folder: '/data', version: '1.2.3',
  model_server: { kind: 'own', address: null, service: { state: 'ready', error: null, restarts: 0 } },
  gateway: { on: false, address: null, token: null, error: null },
  mcp_servers: [], mcp_error: null, skills: [], index: { files: 0, waiting: 0, unreadable: 0, model: null }, ...fields,
})
