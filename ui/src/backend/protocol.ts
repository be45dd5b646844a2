// Generated from src-tauri/crates/protocol. Do not edit.

/**
 * What a `.mcpb` file says of itself.
 */
export type Bundle = { name: string, title: string, version: string, author: string, description: string,
/**
 * The command line that it would run.
 */
runs: string,
/**
 * A JSON Schema of its settings.
 */
form: JsonValue,
/**
 * It is installed already, and would be replaced.
 */
replaces: boolean, };

export type CallFilter = {
/**
 * Any of these; all when empty.
 */
statuses: Array<CallStatus>, name: string | null, session_id: string | null,
/**
 * An MCP server's name.
 */
server: string | null,
/**
 * Words in its tool's name, its arguments, or the start of its result.
 */
text: string | null,
/**
 * Only calls with a smaller id, for paging.
 */
before: number | null, };

export type CallPage = {
/**
 * Newest first.
 */
calls: Array<ToolCall>, has_more: boolean, };

export type CallStatus = "pending" | "awaiting_approval" | "running" | "done" | "failed" | "denied" | "timed_out" | "cancelled" | "interrupted";

export type Cause = "crowded_out" | "asked_for_task" | "only_talked" | "missing_tool" | "looped" | "malformed" | "bad_arguments" | "placeholder" | "tool_error" | "tool_time_out" | "denied" | "dead_server" | "broken_skill" | "no_model" | "no_server" | "out_of_memory" | "stalled" | "cut_off" | "unknown";

/**
 * Either text may be empty: something is only added, or only removed.
 */
export type Change = {
/**
 * A cell, a placeholder or a line number.
 */
place: string, before: string, after: string, };

export type Chart = "bar" | "line" | "pie";

/**
 * A run of a chat's turns with their records, each list oldest first.
 */
export type Chat = { session: Session, turns: Array<Turn>, messages: Array<Message>, calls: Array<ToolCall>, has_earlier: boolean, };

/**
 * A turn that is kept to be rerun, and what a rerun must do to pass.
 */
export type Check = { turn_id: number, name: string,
/**
 * Tools that must be called and succeed.
 */
tools: Array<string>,
/**
 * Words or figures that must be in the answer, or in what is saved.
 */
words: Array<string>, last: CheckResult | null, };

export type CheckResult = {
/**
 * The rerun.
 */
turn_id: number, at: number,
/**
 * It passed if there are none.
 */
problems: Array<Text>, };

export type Checkup = { sections: Array<CheckupSection>,
/**
 * The worst of the findings.
 */
verdict: Verdict,
/**
 * The answer in one sentence.
 */
summary: Text,
/**
 * The latest test of the chosen model, if there has been one.
 */
test: ModelTest | null, };

export type CheckupSection = {
/**
 * `pc`, `model`, `test`, `sizes`, `servers`, `skills` or `addresses`.
 */
id: string, title: Text, note: Text | null, findings: Array<Finding>, };

/**
 * What another agent needs in order to start `deskhand mcp`.
 */
export type ClientSetup = { client: string,
/**
 * Where the text goes.
 */
place: Text, text: string, };

export type Code = "ollama_missing" | "ollama_stopped" | "needs_ollama" | "bad_address" | "server_unreachable" | "server_untrusted" | "not_a_model_server" | "key_refused" | "server_error" | "request_refused" | "stream_cut" | "stalled" | "no_model" | "model_missing" | "cloud_model" | "out_of_memory" | "download_failed" | "not_gguf" | "no_chat_format" | "empty_message" | "chat_busy" | "context_overflow" | "too_many_tools" | "empty_reply" | "step_limit" | "repeating" | "history_left_out" | "result_cut" | "pages_unread" | "figure_unsourced" | "partly_searched" | "reply_cut" | "cancelled" | "interrupted" | "unknown_tool" | "tool_off" | "bad_arguments" | "denied" | "nobody_to_ask" | "not_allowed" | "tool_timed_out" | "tool_failed" | "bad_expression" | "outside_workspace" | "in_data_folder" | "file_missing" | "file_appeared" | "not_a_file" | "bad_file_name" | "cannot_write" | "file_open" | "file_changed" | "nothing_to_undo" | "scanned" | "password_protected" | "damaged" | "wrongly_named" | "read_as_other_kind" | "unsupported_kind" | "too_heavy" | "too_many_cells" | "unfit" | "cannot_edit" | "notes_full" | "file_too_large" | "file_unusable" | "link_unusable" | "disk_full" | "program_missing" | "program_unusable" | "bad_mcp_file" | "bad_mcp_entry" | "mcp_value_missing" | "mcp_path_relative" | "mcp_stopped" | "mcp_slow" | "mcp_unreachable" | "mcp_refused" | "mcp_flooded" | "no_servers_there" | "bad_bundle" | "name_taken" | "bad_name" | "bad_values" | "form_unanswered" | "bad_skill" | "python_missing" | "skill_lacks_tools" | "skill_off" | "no_skill_there" | "routine_broke" | "nothing_to_repeat" | "other_tool" | "no_vision_model" | "not_a_picture" | "read_from_picture" | "no_picture_there" | "no_screenshot" | "screen_unavailable" | "parts_failed" | "not_repaired" | "contract_broken" | "replayed" | "not_saved" | "not_recorded" | "cannot_rerun" | "checkup_failed" | "bad_request" | "token_refused" | "foreign_caller" | "port_taken" | "no_valid_call" | "bad_settings" | "setting_overridden" | "newer_database" | "database_unusable" | "not_found" | "internal" | "partly_read" | "old_result" | "skill_message";

export type DayTally = { calls: number, failures: number, };

/**
 * The user's answer to a request for approval.
 */
export type Decision = "deny" | "once" | "chat" | "always";

/**
 * Where a turn failed, found by rules over its trace.
 */
export type Diagnosis = { layer: Layer, cause: Cause,
/**
 * One plain sentence, for the chat.
 */
sentence: Text, remedy: Text,
/**
 * What in the trace shows it, untranslated.
 */
evidence: string,
/**
 * The record to look at first.
 */
request_id: number | null, call_id: number | null, };

export type Event = { "type": "session_changed", session: Session, } | { "type": "session_deleted", session_id: string, } | { "type": "turn_started", turn: Turn, message: Message, replaces: number | null, } | { "type": "phase", session_id: string, turn_id: number, phase: Phase, since: number, } | { "type": "delta", session_id: string, turn_id: number, content: string, thinking: string, } | { "type": "message_added", message: Message, } | { "type": "call_changed", call: ToolCall, } | { "type": "form_changed", call_id: number, form: Form | null, } | { "type": "turn_changed", turn: Turn, } | { "type": "notice", session_id: string, turn_id: number, notice: Fault, } | { "type": "turn_finished", turn: Turn, } | { "type": "status_changed", status: Status, } | { "type": "notes_changed" } | { "type": "checks_changed" } | { "type": "job_progress", job: string, stage: JobStage, done: number, total: number, };

/**
 * What is known of a call beyond its record.
 */
export type Evidence = { misfits: Array<Misfit>,
/**
 * What went to an MCP server and came back, in order.
 */
messages: Array<McpMessage>, };

export type Fault = { code: Code, message: Text,
/**
 * The technical evidence, untranslated: a server's own words, a child's last lines.
 */
detail: string | null, };

/**
 * Files that the user drags to the window, or picks. The window sends these, as `files`.
 */
export type FileEvent = { "type": "over" } | { "type": "left" } | { "type": "chosen", paths: Array<string>, };

/**
 * What filled the context, in estimated tokens.
 */
export type Filling = { context: number, instructions: number, tools: number, history: number, request: number,
/**
 * This turn's calls and their results.
 */
results: number,
/**
 * Earlier exchanges that did not fit.
 */
exchanges_left_out: number,
/**
 * The tools that were described.
 */
offered: Array<string>, };

export type Finding = { name: Text, value: Text, verdict: Verdict, advice: Text | null, };

export type Folder = "data" | "skills" | "workspace";

/**
 * What a running tool wants to know from the user.
 */
export type Form = {
/**
 * The tool's own words.
 */
message: string,
/**
 * A JSON Schema of the answer.
 */
schema: JsonValue, };

/**
 * The servers that another program on this PC is set up with.
 */
export type FoundServers = { program: string, file: string, servers: Array<ServerSetup>, error: Fault | null, };

/**
 * The way in for other programs. While it listens, it has an address and a token.
 */
export type GatewayStatus = { on: boolean, address: string | null, token: string | null, error: Fault | null, };

/**
 * How far the search index has got with the user's folders.
 */
export type IndexStatus = { files: number, waiting: number,
/**
 * Scanned, protected or damaged files.
 */
unreadable: number,
/**
 * The embedding model that helps to rank, if there is one.
 */
model: string | null, };

export type Inspection = { turn: Turn, request: string, answer: string,
/**
 * In order of their start, except that the nested ones follow their call.
 */
spans: Array<Span>, requests: Array<RequestSummary>, calls: Array<ToolCall>,
/**
 * The local models first. A tier that did nothing is left out.
 */
tiers: Array<TierTokens>,
/**
 * The tools that were switched on when it began.
 */
tools: Array<string>,
/**
 * The turn that this one is a rerun of, and how it was set up.
 */
rerun_of: number | null, setup: RerunSetup | null,
/**
 * The reruns of this turn, oldest first.
 */
reruns: Array<number>, };

export type JobStage = "connecting" | "downloading" | "checking" | "copying" | "finishing" | "testing";

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Language = "en" | "zh";

export type Layer = "understanding" | "decision" | "format" | "tool" | "runtime" | "unknown";

export type McpMessage = { sent: boolean, at: number,
/**
 * JSON, cut short if it is very long.
 */
text: string, };

export type McpPrompt = { name: string, description: string,
/**
 * A JSON Schema of its arguments.
 */
form: JsonValue, };

export type McpResource = { uri: string, name: string, description: string, };

export type McpServer = { name: string, enabled: boolean,
/**
 * Its command line or its address.
 */
place: string, service: Service, tools: number, prompts: Array<McpPrompt>, has_resources: boolean, };

/**
 * A turn opens with one user message. Each step of the model adds an assistant message, whose
 * content is empty when the step only called tools.
 */
export type Message = { id: number, session_id: string, turn_id: number, role: Role, content: string, thinking: string,
/**
 * Whole paths. The chat's tools may use these files, wherever they are.
 */
attachments: Array<string>,
/**
 * What the model was told about the attachments.
 */
briefing: string, created_at: number, };

/**
 * An argument that does not fit the tool's schema.
 */
export type Misfit = {
/**
 * Its path, such as `rows/0/name`; empty for the arguments as a whole.
 */
field: string, cause: string, };

export type Model = { name: string, bytes: number | null, uses_tools: boolean,
/**
 * It reads pictures. An OpenAI-style server does not say.
 */
sees: boolean | null, };

export type ModelServer = { kind: ServerKind, address: string | null, service: Service, };

export type ModelTest = { model: string, at: number,
/**
 * Tokens per second.
 */
reading: number | null, writing: number | null,
/**
 * How much of the model was in the GPU's memory, from 0 to 1, where the server says.
 */
on_gpu: number | null, understanding: Score, decision: Score, format: Score,
/**
 * What the result means for a `help` setting of `auto`.
 */
guided: boolean, };

export type Models = {
/**
 * The chat models that the server has.
 */
installed: Array<Model>,
/**
 * The one that a turn would use now.
 */
current: string | null,
/**
 * Models worth downloading, smallest first.
 */
suggested: Array<Suggestion>,
/**
 * The embedding models that the server has.
 */
embedders: Array<string>,
/**
 * The one that would read a picture now, and the one to download if there is none.
 */
vision: string | null, suggested_vision: Suggestion, memory_bytes: number, };

/**
 * What only the window can do. The reply is the chosen path, if any.
 */
export type NativeRequest = { "action": "pick_file", extensions: Array<string>, } | { "action": "pick_folder" } | { "action": "pick_files" } | { "action": "pick_export_file", name: string, } | { "action": "open_file", session_id: string | null, path: string, } | { "action": "open_folder", folder: Folder, } | { "action": "open_link", url: string, };

/**
 * Something that the model is told in every chat.
 */
export type Note = { id: number, text: string, updated_at: number, };

export type Offer = { label: Text,
/**
 * The whole request that picking it stands for.
 */
request: string, };

export type Overridden = {
/**
 * `model`, `server` or `workspace`.
 */
setting: string, variable: string, };

export type Overview = {
/**
 * The local days that `daily` and `daily_speed` follow, oldest first, as `YYYY-MM-DD`.
 */
days: Array<string>, all: Tally,
/**
 * Each list has the busiest first.
 */
tools: Array<Tally>, servers: Array<Tally>,
/**
 * These count requests to the model.
 */
models: Array<Tally>, };

/**
 * One page, slide, sheet or section of a document.
 */
export type Passage = { position: Text,
/**
 * Markdown, or plain text.
 */
text: string,
/**
 * The text is only the start of the part.
 */
abridged: boolean,
/**
 * Counted from zero.
 */
part: number, parts: number, };

export type Phase = "preparing" | "waiting" | "loading" | "reading" | "thinking" | "writing" | "calling" | "retrying";

export type Progress = { done: number, total: number, };

export type Provider = { "kind": "built_in" } | { "kind": "skill", name: string, } | { "kind": "mcp", name: string, } | { "kind": "caller" };

export type QueryResult = { table: Table,
/**
 * Set when the first column holds labels and the others figures that read well as a chart.
 */
chart: Chart | null,
/**
 * What the figures are counted in, such as 万元.
 */
unit: string | null,
/**
 * What was computed, a line at a time: file, sheet, filter, rows used, rows left out and why.
 */
working: Array<Text>,
/**
 * Not set for SQL, whose rows cannot be told.
 */
rows_used: number | null, rows_left_out: number, };

export type Question = { text: Text,
/**
 * What will change in the file. A long list ends with a count of the rest.
 */
changes: Array<Change>,
/**
 * The answer cannot hold for the chat, or always.
 */
once_only: boolean, };

/**
 * Something that was done to get a valid call out of a reply. Either text may be empty.
 */
export type Repair = { what: string, before: string, after: string, };

export type Reply = { "method": "get_status", "reply": Status } | { "method": "change_setting", "reply": null } | { "method": "list_sessions", "reply": Array<Session> } | { "method": "get_chat", "reply": Chat } | { "method": "rename_session", "reply": null } | { "method": "pin_session", "reply": null } | { "method": "delete_session", "reply": null } | { "method": "restore_session", "reply": null } | { "method": "export_session", "reply": null } | { "method": "send", "reply": Turn } | { "method": "stop", "reply": null } | { "method": "decide", "reply": null } | { "method": "fill_form", "reply": null } | { "method": "warm", "reply": null } | { "method": "keep_file", "reply": string } | { "method": "find_files", "reply": Array<string> } | { "method": "get_passage", "reply": Passage } | { "method": "get_rows", "reply": Table } | { "method": "save_table", "reply": null } | { "method": "save_picture", "reply": null } | { "method": "undo", "reply": null } | { "method": "list_notes", "reply": Array<Note> } | { "method": "save_note", "reply": null } | { "method": "delete_note", "reply": null } | { "method": "list_calls", "reply": CallPage } | { "method": "get_call", "reply": ToolCall } | { "method": "get_pictures", "reply": Array<string> } | { "method": "call_tool", "reply": ToolCall } | { "method": "list_tools", "reply": Array<ToolInfo> } | { "method": "switch_tool", "reply": null } | { "method": "revoke_tool", "reply": null } | { "method": "list_turns", "reply": Array<[Turn, string]> } | { "method": "inspect_turn", "reply": Inspection } | { "method": "inspect_request", "reply": Seen } | { "method": "get_evidence", "reply": Evidence } | { "method": "rerun", "reply": Turn } | { "method": "list_checks", "reply": Array<Check> } | { "method": "draft_check", "reply": Check } | { "method": "save_check", "reply": null } | { "method": "delete_check", "reply": null } | { "method": "run_checks", "reply": Array<Check> } | { "method": "get_overview", "reply": Overview } | { "method": "export_turn", "reply": null } | { "method": "preview_support", "reply": Array<SupportFile> } | { "method": "save_support", "reply": null } | { "method": "get_checkup", "reply": Checkup } | { "method": "test_model", "reply": null } | { "method": "list_models", "reply": Models } | { "method": "list_server_models", "reply": Array<Model> } | { "method": "choose_stronger", "reply": null } | { "method": "get_client_setups", "reply": Array<ClientSetup> } | { "method": "keep_clipboard", "reply": string | null } | { "method": "get_thumbnail", "reply": string } | { "method": "download_model", "reply": string } | { "method": "import_model", "reply": string } | { "method": "connect", "reply": null } | { "method": "cancel_job", "reply": null } | { "method": "restart_model_server", "reply": null } | { "method": "get_log", "reply": string } | { "method": "restart_server", "reply": null } | { "method": "switch_server", "reply": null } | { "method": "get_server", "reply": ServerSetup } | { "method": "save_server", "reply": null } | { "method": "remove_server", "reply": null } | { "method": "read_servers", "reply": Array<ServerSetup> } | { "method": "find_servers", "reply": Array<FoundServers> } | { "method": "read_bundle", "reply": Bundle } | { "method": "install_bundle", "reply": null } | { "method": "list_resources", "reply": Array<McpResource> } | { "method": "keep_resource", "reply": string } | { "method": "get_prompt", "reply": string } | { "method": "switch_skill", "reply": null } | { "method": "get_skill_settings", "reply": JsonValue } | { "method": "save_skill_settings", "reply": null } | { "method": "open_skill", "reply": SkillDraft } | { "method": "draft_skill", "reply": SkillDraft } | { "method": "draft_routine", "reply": SkillDraft } | { "method": "check_skill", "reply": Skill } | { "method": "save_skill", "reply": null } | { "method": "remove_skill", "reply": null } | { "method": "preview_skills", "reply": Array<SkillPreview> } | { "method": "import_skills", "reply": null } | { "method": "export_skill", "reply": string };

export type Request = { "method": "get_status", "params": Record<symbol, never> } | { "method": "change_setting", "params": { change: SettingChange, } } | { "method": "list_sessions", "params": { search: string | null, } } | { "method": "get_chat", "params": { session_id: string, before: number | null, } } | { "method": "rename_session", "params": { session_id: string, title: string, } } | { "method": "pin_session", "params": { session_id: string, pinned: boolean, } } | { "method": "delete_session", "params": { session_id: string, } } | { "method": "restore_session", "params": { session_id: string, } } | { "method": "export_session", "params": { session_id: string, path: string, } } | { "method": "send", "params": { session_id: string | null, text: string, replaces: number | null, attachments: Array<string> | null, } } | { "method": "stop", "params": { session_id: string, } } | { "method": "decide", "params": { call_id: number, decision: Decision, } } | { "method": "fill_form", "params": { call_id: number, values: JsonValue | null, } } | { "method": "warm", "params": Record<symbol, never> } | { "method": "keep_file", "params": { name: string, base64: string, } } | { "method": "find_files", "params": { text: string, } } | { "method": "get_passage", "params": { session_id: string | null, path: string, part: number, } } | { "method": "get_rows", "params": { call_id: number, rows: RowSet, offset: number, } } | { "method": "save_table", "params": { call_id: number, path: string, } } | { "method": "save_picture", "params": { path: string, base64: string, } } | { "method": "undo", "params": { call_id: number, } } | { "method": "list_notes", "params": Record<symbol, never> } | { "method": "save_note", "params": { id: number | null, text: string, } } | { "method": "delete_note", "params": { id: number, } } | { "method": "list_calls", "params": { filter: CallFilter, } } | { "method": "get_call", "params": { call_id: number, } } | { "method": "get_pictures", "params": { call_id: number, } } | { "method": "call_tool", "params": { job: string, name: string, arguments: JsonValue, } } | { "method": "list_tools", "params": Record<symbol, never> } | { "method": "switch_tool", "params": { name: string, enabled: boolean, } } | { "method": "revoke_tool", "params": { name: string, } } | { "method": "list_turns", "params": { only_failed: boolean, before: number | null, } } | { "method": "inspect_turn", "params": { turn_id: number, } } | { "method": "inspect_request", "params": { request_id: number, } } | { "method": "get_evidence", "params": { call_id: number, } } | { "method": "rerun", "params": { turn_id: number, setup: RerunSetup, } } | { "method": "list_checks", "params": Record<symbol, never> } | { "method": "draft_check", "params": { turn_id: number, } } | { "method": "save_check", "params": { check: Check, } } | { "method": "delete_check", "params": { turn_id: number, } } | { "method": "run_checks", "params": { job: string, turn_ids: Array<number> | null, model: string | null, live: boolean, } } | { "method": "get_overview", "params": { days: number, } } | { "method": "export_turn", "params": { turn_id: number, form: TraceForm, path: string, } } | { "method": "preview_support", "params": { turn_id: number | null, } } | { "method": "save_support", "params": { files: Array<SupportFile>, path: string, } } | { "method": "get_checkup", "params": Record<symbol, never> } | { "method": "test_model", "params": { job: string, } } | { "method": "list_models", "params": Record<symbol, never> } | { "method": "list_server_models", "params": { address: string | null, key: string | null, } } | { "method": "choose_stronger", "params": { stronger: Stronger | null, key: string | null, } } | { "method": "get_client_setups", "params": Record<symbol, never> } | { "method": "keep_clipboard", "params": { name: string, } } | { "method": "get_thumbnail", "params": { session_id: string | null, path: string, } } | { "method": "download_model", "params": { job: string, name: string, } } | { "method": "import_model", "params": { job: string, path: string, } } | { "method": "connect", "params": { job: string, address: string | null, key: string | null, } } | { "method": "cancel_job", "params": { job: string, } } | { "method": "restart_model_server", "params": Record<symbol, never> } | { "method": "get_log", "params": { mcp_server: string | null, } } | { "method": "restart_server", "params": { name: string, } } | { "method": "switch_server", "params": { name: string, enabled: boolean, } } | { "method": "get_server", "params": { name: string, } } | { "method": "save_server", "params": { setup: ServerSetup, replaces: string | null, } } | { "method": "remove_server", "params": { name: string, } } | { "method": "read_servers", "params": { text: string, } } | { "method": "find_servers", "params": Record<symbol, never> } | { "method": "read_bundle", "params": { path: string, } } | { "method": "install_bundle", "params": { path: string, values: JsonValue, } } | { "method": "list_resources", "params": { server: string, } } | { "method": "keep_resource", "params": { server: string, resource: McpResource, } } | { "method": "get_prompt", "params": { server: string, name: string, values: JsonValue, } } | { "method": "switch_skill", "params": { id: string, enabled: boolean, } } | { "method": "get_skill_settings", "params": { id: string, } } | { "method": "save_skill_settings", "params": { id: string, values: JsonValue, } } | { "method": "open_skill", "params": { id: string, } } | { "method": "draft_skill", "params": { kind: SkillKind, title: string, description: string, } } | { "method": "draft_routine", "params": { session_id: string, } } | { "method": "check_skill", "params": { draft: SkillDraft, } } | { "method": "save_skill", "params": { draft: SkillDraft, } } | { "method": "remove_skill", "params": { id: string, } } | { "method": "preview_skills", "params": { path: string, } } | { "method": "import_skills", "params": { path: string, enabled: boolean, } } | { "method": "export_skill", "params": { id: string, path: string, } };

export type RequestSummary = { id: number, model: string, status: TurnStatus, usage: Usage, repairs: number, };

/**
 * How a rerun differs from its turn. What is not set is as it is now in the settings.
 */
export type RerunSetup = { model: string | null,
/**
 * In place of the user's words.
 */
request: string | null,
/**
 * Put before the request.
 */
instructions: string | null, tools: Array<string> | null, guided: boolean | null,
/**
 * Tools really run, with the usual approvals. Otherwise they give what they gave before.
 */
live: boolean, };

export type Role = "user" | "assistant";

/**
 * The models beside the chat model. One that is not set is chosen from those installed.
 */
export type Roles = { document: string | null, vision: string | null, embedding: string | null, stronger: Stronger | null, tier: Tier,
/**
 * Where the stronger model's server is.
 */
stronger_place: Whereabouts | null, };

/**
 * The rows of a file behind a result. Each starts with its number in the sheet.
 */
export type RowSet = "used" | "left_out";

export type Saved = { file: string, path: string,
/**
 * Undo then deletes the file.
 */
created: boolean, undone: boolean, };

export type Score = { passed: number, of: number, };

/**
 * One request to the model, and what came of it.
 */
export type Seen = { messages: Array<SeenMessage>,
/**
 * Each as it was sent. A model without tool support has them in its instructions instead.
 */
tools: Array<JsonValue>, offered: Array<string>,
/**
 * Those that were switched on and not described to the model.
 */
left_out: Array<string>,
/**
 * Everything else that was sent.
 */
options: JsonValue, filling: Filling,
/**
 * The reply before the server parsed it, where the server says; otherwise its text.
 */
raw: string, thinking: string,
/**
 * `{name, arguments}` of each call as it was taken, after the repairs.
 */
calls: Array<JsonValue>, repairs: Array<Repair>, error: Fault | null, };

export type SeenMessage = { role: string, content: string,
/**
 * Its other fields, such as its calls.
 */
more: JsonValue | null, };

/**
 * What a turn gave to the stronger model, or to any model that is not on this PC.
 */
export type Sending = { what: Text, model: string, address: string, place: Whereabouts, tokens: number, };

export type ServerKind = "own" | "ollama" | "open_ai";

/**
 * A server as the form shows it. It has either a command or an address.
 */
export type ServerSetup = { name: string, command: string, args: Array<string>, cwd: string, url: string,
/**
 * The command's environment, or the headers for the address.
 */
variables: Array<Variable>,
/**
 * Seconds for each call.
 */
timeout: number | null,
/**
 * Tools to switch off, by the server's own names for them.
 */
disabled_tools: Array<string>, };

export type Service = { state: ServiceState, error: Fault | null, restarts: number, };

export type ServiceState = "stopped" | "starting" | "ready" | "restarting" | "failed";

export type Session = { id: string, title: string, pinned: boolean, created_at: number, updated_at: number,
/**
 * The words around the match, in search results only.
 */
snippet: string | null, };

export type SettingChange = { "setting": "model", "value": string | null } | { "setting": "document_model", "value": string | null } | { "setting": "vision_model", "value": string | null } | { "setting": "embedding_model", "value": string | null } | { "setting": "tier", "value": Tier } | { "setting": "workspace", "value": string } | { "setting": "folders", "value": Array<string> } | { "setting": "gateway", "value": boolean } | { "setting": "language", "value": Language | null } | { "setting": "theme", "value": Theme | null };

export type Settings = {
/**
 * Not set: the best installed model is used.
 */
model: string | null,
/**
 * Not set: Deskhand runs Ollama itself.
 */
server: string | null, has_key: boolean, roles: Roles, workspace: string,
/**
 * Other folders that tools may use.
 */
folders: Array<string>,
/**
 * Not set: follows the system.
 */
language: Language | null,
/**
 * Not set: follows the system.
 */
theme: Theme | null, };

export type Skill = {
/**
 * Its folder's name.
 */
id: string,
/**
 * What follows the slash that starts it.
 */
name: string, title: Text, description: Text, kind: SkillKind, origin: SkillOrigin, enabled: boolean, triggers: Array<string>,
/**
 * The tools that it names. Not set: it may use any.
 */
tools: Array<string> | null, scripts: Array<SkillScript>,
/**
 * Files in its folder that are programs, beside its scripts.
 */
programs: Array<string>,
/**
 * A JSON Schema of its settings, if it has any.
 */
settings: JsonValue | null,
/**
 * It stays off until its settings are filled in.
 */
needs_settings: boolean,
/**
 * Why it cannot be used. A mistake names its file, line and cause.
 */
errors: Array<Fault>, };

/**
 * The text files of a skill, as they are being edited.
 */
export type SkillDraft = { id: string, is_new: boolean, files: Array<SkillFile>, };

export type SkillFile = {
/**
 * Within the skill's folder, with forward slashes.
 */
path: string, text: string, };

export type SkillKind = "instructions" | "routine" | "script";

export type SkillOrigin = "own" | "shipped" | "edited";

/**
 * A skill in a folder or a zip file that has not been imported yet.
 */
export type SkillPreview = { skill: Skill,
/**
 * A skill of that name is there already.
 */
replaces: boolean, };

export type SkillScript = {
/**
 * The name of its tool.
 */
name: string,
/**
 * The file or the command line that it runs.
 */
runs: string, input_schema: JsonValue, };

/**
 * The part that skills play in a turn.
 */
export type SkillUse = {
/**
 * Not set while it is unclear which skill is meant.
 */
name: string | null, title: Text | null, is_routine: boolean,
/**
 * The request, if the turn ended by asking for more.
 */
waiting: string | null,
/**
 * The answers that the user can pick from.
 */
offers: Array<Offer>, };

/**
 * What a result rests on: a part of a file, or the working of a sum.
 */
export type Source = { file: string | null, detail: Text,
/**
 * The file's whole path, and the place in it, for `get_passage`.
 */
path: string | null, part: number | null,
/**
 * Words to point out in that part.
 */
quote: string | null, };

/**
 * A stretch of a turn's time.
 */
export type Span = { stage: Stage,
/**
 * The model's name, or what the call does.
 */
label: Text | null, start: number,
/**
 * Not set while it goes on.
 */
end: number | null, tokens: number | null, failed: boolean,
/**
 * It is a request that a call made, and is drawn within that call.
 */
is_nested: boolean, is_stronger: boolean, request_id: number | null, call_id: number | null, };

export type Stage = "gathering" | "waiting" | "loading" | "reading" | "writing" | "approval" | "tool";

export type Status = { settings: Settings,
/**
 * Settings that an environment variable fixes, which therefore cannot be changed.
 */
overridden: Array<Overridden>,
/**
 * The language in force: the chosen one, else the system's.
 */
language: Language, data_folder: string, version: string, model_server: ModelServer, mcp_servers: Array<McpServer>,
/**
 * Why `mcp.json` could not be read.
 */
mcp_error: Fault | null, gateway: GatewayStatus, skills: Array<Skill>, index: IndexStatus, };

export type Stronger = {
/**
 * Not set: the chat model's server.
 */
server: string | null, model: string, };

export type Suggestion = { name: string, title: string, note: Text, bytes: number, fits: boolean,
/**
 * Set on exactly one: the best for this PC's memory.
 */
recommended: boolean, };

/**
 * One file of a support bundle, with secrets removed.
 */
export type SupportFile = { name: string, text: string, };

export type Table = { columns: Array<string>,
/**
 * Each cell is null, a number or text.
 */
rows: Array<Array<JsonValue>>,
/**
 * How many rows there are in all, of which `rows` may be only some.
 */
total: number, };

export type Tally = { name: string, calls: number, failures: number, median_ms: number | null, p95_ms: number | null,
/**
 * Its latest calls fail clearly more often than those before.
 */
rising: boolean, daily: Array<DayTally>,
/**
 * Tokens written per second, for a model.
 */
speed: number | null, daily_speed: Array<number | null>, };

export type Text = { en: string, zh: string, };

export type Theme = "light" | "dark";

/**
 * How a stronger model takes part. Without one, all is L1.
 */
export type Tier = "l1" | "l2" | "l3";

/**
 * The tokens of a turn's local models, or of its stronger one.
 */
export type TierTokens = { is_stronger: boolean, requests: number, read: number, written: number, };

export type ToolCall = { id: number,
/**
 * The chat, the turn and the assistant message. None are set for a call made by hand.
 */
session_id: string | null, turn_id: number | null, message_id: number | null, name: string,
/**
 * Not set when there is no such tool.
 */
provider: Provider | null, arguments: JsonValue,
/**
 * What the call does, in plain words: "Reading notes.txt".
 */
label: Text,
/**
 * How it came out, in a few words: "23 lines".
 */
summary: Text | null, status: CallStatus,
/**
 * What the user was asked, if anything.
 */
question: Question | null,
/**
 * How far a long call has got. It is not stored.
 */
progress: Progress | null, result: string | null,
/**
 * What the model was given, where that is shorter than `result`.
 */
result_for_model: string | null,
/**
 * What the tool's process printed beside its result.
 */
log: string | null,
/**
 * The three fields above are cut short here; `get_call` has them whole.
 */
abridged: boolean, error: Fault | null,
/**
 * The tool failed, and the result came from its fallback chain. This says how, and why.
 */
fallback: Fault | null, sources: Array<Source>,
/**
 * How many pictures came with the result; `get_pictures` has them.
 */
pictures: number, query: QueryResult | null,
/**
 * The file that the call created or changed.
 */
saved: Saved | null, created_at: number,
/**
 * When it began to run, after any approval.
 */
started_at: number | null, finished_at: number | null, };

export type ToolInfo = { name: string,
/**
 * A name for people.
 */
title: Text, description: string, input_schema: JsonValue, provider: Provider, enabled: boolean,
/**
 * The user answered "always", and the tool has not changed since.
 */
always_allowed: boolean, };

export type TraceForm = "json" | "open_telemetry";

/**
 * One request from the user and everything done to answer it.
 */
export type Turn = { id: number, session_id: string, status: TurnStatus, error: Fault | null,
/**
 * Things the user should know that did not stop the turn.
 */
notices: Array<Fault>, skill: SkillUse | null,
/**
 * Set when it failed, or ended with an answer that did not do the work.
 */
diagnosis: Diagnosis | null,
/**
 * Set when it ends.
 */
sent: Array<Sending>,
/**
 * It belongs to no chat that is listed.
 */
is_rerun: boolean,
/**
 * Replaced by Retry or an edit. It stays in the trace, but not in the chat.
 */
superseded: boolean, started_at: number, finished_at: number | null, };

export type TurnStatus = "running" | "done" | "failed" | "cancelled" | "interrupted";

/**
 * The server's own figures for a request, where it gives them.
 */
export type Usage = { prompt_tokens: number | null, reply_tokens: number | null, load_ms: number | null, read_ms: number | null, write_ms: number | null, };

export type Variable = { name: string,
/**
 * A stored secret is never given out. It is empty here, and stays as it is if left so.
 */
value: string, secret: boolean, };

export type Verdict = "info" | "good" | "warning" | "bad";

export type Whereabouts = "this_pc" | "intranet" | "outside";
