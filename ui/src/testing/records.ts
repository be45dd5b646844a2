// Protocol records with ordinary values. A spec names only the fields that matter to it.

import type {
  Chat, Check, Checkup, Code, Diagnosis, Fault, Inspection, McpServer, Message, Model, Models, Overview, QueryResult, RequestSummary, Roles, Seen,
  Sending, ServerSetup, Session, Skill, SkillDraft, SkillUse, Source, Span, Status, Suggestion, Tally, Text, ToolCall, ToolInfo, Turn,
} from '@/backend/protocol'

export const text = (en: string, zh = en): Text => ({ en, zh })

export const fault = (code: Code, detail: string | null = null): Fault => ({ code, message: text(`Cause: ${code}`, `原因：${code}`), detail })

export const session = (fields: Partial<Session> = {}): Session => ({
  id: 'a', title: 'Sums', pinned: false, created_at: 1, updated_at: 1, snippet: null, ...fields,
})

export const turn = (fields: Partial<Turn> = {}): Turn => ({
  id: 1, session_id: 'a', status: 'running', error: null, notices: [], skill: null, diagnosis: null, sent: [], is_rerun: false, superseded: false,
  started_at: Date.now(), finished_at: null, ...fields,
})

export const sending = (fields: Partial<Sending> = {}): Sending => ({
  what: text('The request'), model: 'large', address: 'http://models.example', place: 'intranet', tokens: 1200, ...fields,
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

export const model = (fields: Partial<Model> = {}): Model => ({ name: 'small', bytes: 2 ** 30, uses_tools: true, sees: false, ...fields })

export const suggestion = (fields: Partial<Suggestion> = {}): Suggestion => ({
  name: 'eyes:2b', title: 'Eyes 2B', note: text('Reads pictures.'), bytes: 2 ** 31, fits: true, recommended: false, ...fields,
})

export const roles = (fields: Partial<Roles> = {}): Roles => ({
  document: null, vision: null, embedding: null, stronger: null, tier: 'l1', stronger_place: null, ...fields,
})

export const models = (fields: Partial<Models> = {}): Models => ({
  installed: [model(), model({ name: 'tiny', bytes: null, uses_tools: false })],
  current: 'small', suggested: [], embedders: [], vision: null, suggested_vision: suggestion(), memory_bytes: 2 ** 33, ...fields,
})

export const status = (fields: Partial<Status> = {}, settings: Partial<Status['settings']> = {}): Status => ({
  settings: { model: null, server: null, has_key: false, roles: roles(), workspace: '/documents', folders: [], language: null, theme: null, ...settings },
  overridden: [], language: 'en', data_folder: '/data', version: '1.2.3',
  model_server: { kind: 'own', address: null, service: { state: 'ready', error: null, restarts: 0 } },
  gateway: { on: false, address: null, token: null, error: null },
  mcp_servers: [], mcp_error: null, skills: [], index: { files: 0, waiting: 0, unreadable: 0, model: null }, ...fields,
})

export const diagnosis = (fields: Partial<Diagnosis> = {}): Diagnosis => ({
  layer: 'tool', cause: 'tool_error', sentence: text('The tool failed.', '工具出错了。'), remedy: text('Check the file.', '请检查文件。'),
  evidence: 'read_file: no such file', request_id: null, call_id: null, ...fields,
})

export const span = (fields: Partial<Span> = {}): Span => ({
  stage: 'writing', label: null, start: 0, end: 1000, tokens: null, failed: false, is_nested: false, is_stronger: false,
  request_id: null, call_id: null, ...fields,
})

export const modelRequest = (fields: Partial<RequestSummary> = {}): RequestSummary => ({
  id: 1, model: 'small', status: 'done', repairs: 0,
  usage: { prompt_tokens: 900, reply_tokens: 30, load_ms: null, read_ms: null, write_ms: null }, ...fields,
})

/** A finished turn: a request, its call, and a request that answers. */
export const inspection = (fields: Partial<Inspection> = {}, ofTurn: Partial<Turn> = {}): Inspection => ({
  turn: turn({ status: 'done', started_at: 0, finished_at: 4000, ...ofTurn }), request: 'Read my notes', answer: 'They say hello.',
  spans: [
    span({ stage: 'gathering' }),
    span({ start: 1000, end: 2000, tokens: 30, request_id: 1 }),
    span({ stage: 'tool', label: text('Reading notes.txt'), start: 2000, end: 3000, call_id: 1 }),
    span({ start: 3000, end: 4000, tokens: 30, request_id: 2 }),
  ],
  requests: [modelRequest(), modelRequest({ id: 2 })], calls: [call()], tiers: [], tools: ['read_file'], rerun_of: null, setup: null, reruns: [], ...fields,
})

export const seen = (fields: Partial<Seen> = {}): Seen => ({
  messages: [{ role: 'system', content: 'You are Deskhand.', more: null }, { role: 'user', content: 'Read my notes', more: null }],
  tools: [{ name: 'read_file' }], offered: ['read_file'], left_out: [], options: { temperature: 0 },
  filling: { context: 4000, instructions: 400, tools: 1000, history: 0, request: 200, results: 0, exchanges_left_out: 0, offered: ['read_file'] },
  raw: 'They say hello.', thinking: '', calls: [], repairs: [], error: null, ...fields,
})

export const check = (fields: Partial<Check> = {}): Check => ({ turn_id: 1, name: 'Notes', tools: ['read_file'], words: ['hello'], last: null, ...fields })

export const tally = (fields: Partial<Tally> = {}): Tally => ({
  name: '', calls: 0, failures: 0, median_ms: null, p95_ms: null, rising: false, daily: [], speed: null, daily_speed: [], ...fields,
})

export const overview = (fields: Partial<Overview> = {}): Overview => ({
  days: ['2026-03-01', '2026-03-02'], all: tally(), tools: [], servers: [], models: [], ...fields,
})

export const checkup = (fields: Partial<Checkup> = {}): Checkup => ({ sections: [], verdict: 'good', summary: text('It will work.'), test: null, ...fields })
