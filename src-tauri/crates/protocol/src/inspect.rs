//! One turn laid open: where its time went, what the model saw and wrote, and why it failed.

use serde_json::Value;

use crate::{Fault, Text, TierTokens, ToolCall, Turn, TurnStatus, Usage};

wire! {
    /// Where a turn failed, found by rules over its trace.
    pub struct Diagnosis {
        pub layer: Layer,
        pub cause: Cause,
        /// One plain sentence, for the chat.
        pub sentence: Text,
        pub remedy: Text,
        /// What in the trace shows it, untranslated.
        pub evidence: String,
        /// The record to look at first.
        pub request_id: Option<i64>,
        pub call_id: Option<i64>,
    }

    #[derive(Copy, Eq)]
    pub enum Layer {
        Understanding,
        Decision,
        Format,
        Tool,
        Runtime,
        Unknown,
    }

    #[derive(Copy, Eq)]
    pub enum Cause {
        CrowdedOut,
        AskedForTask,
        OnlyTalked,
        MissingTool,
        Looped,
        Malformed,
        BadArguments,
        Placeholder,
        ToolError,
        ToolTimeOut,
        Denied,
        DeadServer,
        BrokenSkill,
        NoModel,
        NoServer,
        OutOfMemory,
        Stalled,
        CutOff,
        Unknown,
    }

    pub struct Inspection {
        pub turn: Turn,
        pub request: String,
        pub answer: String,
        /// In order of their start, except that the nested ones follow their call.
        pub spans: Vec<Span>,
        pub requests: Vec<RequestSummary>,
        pub calls: Vec<ToolCall>,
        /// The local models first. A tier that did nothing is left out.
        pub tiers: Vec<TierTokens>,
        /// The tools that were switched on when it began.
        pub tools: Vec<String>,
        /// The turn that this one is a rerun of, and how it was set up.
        pub rerun_of: Option<i64>,
        pub setup: Option<RerunSetup>,
        /// The reruns of this turn, oldest first.
        pub reruns: Vec<i64>,
    }

    /// A stretch of a turn's time.
    pub struct Span {
        pub stage: Stage,
        /// The model's name, or what the call does.
        pub label: Option<Text>,
        pub start: i64,
        /// Not set while it goes on.
        pub end: Option<i64>,
        pub tokens: Option<u64>,
        pub failed: bool,
        /// It is a request that a call made, and is drawn within that call.
        pub is_nested: bool,
        pub is_stronger: bool,
        pub request_id: Option<i64>,
        pub call_id: Option<i64>,
    }

    #[derive(Copy, Eq)]
    pub enum Stage {
        Gathering,
        /// Another chat had the model.
        Waiting,
        Loading,
        Reading,
        Writing,
        Approval,
        Tool,
    }

    pub struct RequestSummary {
        pub id: i64,
        pub model: String,
        pub status: TurnStatus,
        pub usage: Usage,
        pub repairs: u32,
    }

    /// One request to the model, and what came of it.
    pub struct Seen {
        pub messages: Vec<SeenMessage>,
        /// Each as it was sent. A model without tool support has them in its instructions instead.
        pub tools: Vec<Value>,
        pub offered: Vec<String>,
        /// Those that were switched on and not described to the model.
        pub left_out: Vec<String>,
        /// Everything else that was sent.
        pub options: Value,
        pub filling: Filling,
        /// The reply before the server parsed it, where the server says; otherwise its text.
        pub raw: String,
        pub thinking: String,
        /// `{name, arguments}` of each call as it was taken, after the repairs.
        pub calls: Vec<Value>,
        pub repairs: Vec<Repair>,
        pub error: Option<Fault>,
    }

    pub struct SeenMessage {
        pub role: String,
        pub content: String,
        /// Its other fields, such as its calls.
        pub more: Option<Value>,
    }

    /// What filled the context, in estimated tokens.
    #[derive(Default)]
    pub struct Filling {
        pub context: u32,
        pub instructions: u32,
        pub tools: u32,
        pub history: u32,
        pub request: u32,
        /// This turn's calls and their results.
        pub results: u32,
        /// Earlier exchanges that did not fit.
        pub exchanges_left_out: u32,
        /// The tools that were described.
        pub offered: Vec<String>,
    }

    /// Something that was done to get a valid call out of a reply. Either text may be empty.
    pub struct Repair {
        pub what: String,
        pub before: String,
        pub after: String,
    }

    /// What is known of a call beyond its record.
    #[derive(Default)]
    pub struct Evidence {
        pub misfits: Vec<Misfit>,
        /// What went to an MCP server and came back, in order.
        pub messages: Vec<McpMessage>,
    }

    /// An argument that does not fit the tool's schema.
    pub struct Misfit {
        /// Its path, such as `rows/0/name`; empty for the arguments as a whole.
        pub field: String,
        pub cause: String,
    }

    pub struct McpMessage {
        pub sent: bool,
        pub at: i64,
        /// JSON, cut short if it is very long.
        pub text: String,
    }

    /// How a rerun differs from its turn. What is not set is as it is now in the settings.
    #[derive(Default)]
    pub struct RerunSetup {
        pub model: Option<String>,
        /// In place of the user's words.
        pub request: Option<String>,
        /// Put before the request.
        pub instructions: Option<String>,
        pub tools: Option<Vec<String>>,
        pub guided: Option<bool>,
        /// Tools really run, with the usual approvals. Otherwise they give what they gave before.
        pub live: bool,
    }

    /// A turn that is kept to be rerun, and what a rerun must do to pass.
    pub struct Check {
        pub turn_id: i64,
        pub name: String,
        /// Tools that must be called and succeed.
        pub tools: Vec<String>,
        /// Words or figures that must be in the answer, or in what is saved.
        pub words: Vec<String>,
        pub last: Option<CheckResult>,
    }

    pub struct CheckResult {
        /// The rerun.
        pub turn_id: i64,
        pub at: i64,
        /// It passed if there are none.
        pub problems: Vec<Text>,
    }
}
