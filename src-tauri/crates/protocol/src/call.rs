//! Tools and their calls.

use serde_json::Value;

use crate::{Fault, QueryResult, Text};

wire! {
    pub struct ToolInfo {
        pub name: String,
        /// A name for people.
        pub title: Text,
        pub description: String,
        pub input_schema: Value,
        pub provider: Provider,
        pub enabled: bool,
        /// The user answered "always", and the tool has not changed since.
        pub always_allowed: bool,
    }

    #[serde(tag = "kind")]
    pub enum Provider {
        BuiltIn,
        Skill { name: String },
        Mcp { name: String },
        /// A program that calls the gateway.
        Caller,
    }

    pub struct ToolCall {
        pub id: i64,
        /// The chat, the turn and the assistant message. None are set for a call made by hand.
        pub session_id: Option<String>,
        pub turn_id: Option<i64>,
        pub message_id: Option<i64>,
        pub name: String,
        /// Not set when there is no such tool.
        pub provider: Option<Provider>,
        pub arguments: Value,
        /// What the call does, in plain words: "Reading notes.txt".
        pub label: Text,
        /// How it came out, in a few words: "23 lines".
        pub summary: Option<Text>,
        pub status: CallStatus,
        /// What the user was asked, if anything.
        pub question: Option<Question>,
        /// How far a long call has got. It is not stored.
        pub progress: Option<Progress>,
        pub result: Option<String>,
        /// What the model was given, where that is shorter than `result`.
        pub result_for_model: Option<String>,
        /// What the tool's process printed beside its result.
        pub log: Option<String>,
        /// The three fields above are cut short here; `get_call` has them whole.
        pub abridged: bool,
        pub error: Option<Fault>,
        /// The tool failed, and the result came from its fallback chain. This says how, and why.
        pub fallback: Option<Fault>,
        pub sources: Vec<Source>,
        /// How many pictures came with the result; `get_pictures` has them.
        pub pictures: u32,
        pub query: Option<QueryResult>,
        /// The file that the call created or changed.
        pub saved: Option<Saved>,
        pub created_at: i64,
        /// When it began to run, after any approval.
        pub started_at: Option<i64>,
        pub finished_at: Option<i64>,
    }

    #[derive(Copy, Eq)]
    pub enum CallStatus {
        Pending,
        AwaitingApproval,
        Running,
        Done,
        Failed,
        Denied,
        TimedOut,
        Cancelled,
        Interrupted,
    }

    /// What a result rests on: a part of a file, or the working of a sum.
    pub struct Source {
        pub file: Option<String>,
        pub detail: Text,
        /// The file's whole path, and the place in it, for `get_passage`.
        pub path: Option<String>,
        pub part: Option<u32>,
        /// Words to point out in that part.
        pub quote: Option<String>,
    }

    /// One page, slide, sheet or section of a document.
    pub struct Passage {
        pub position: Text,
        /// Markdown, or plain text.
        pub text: String,
        /// The text is only the start of the part.
        pub abridged: bool,
        /// Counted from zero.
        pub part: u32,
        pub parts: u32,
    }

    pub struct Question {
        pub text: Text,
        /// What will change in the file. A long list ends with a count of the rest.
        pub changes: Vec<Change>,
        /// The answer cannot hold for the chat, or always.
        pub once_only: bool,
    }

    /// What a running tool wants to know from the user.
    pub struct Form {
        /// The tool's own words.
        pub message: String,
        /// A JSON Schema of the answer.
        pub schema: Value,
    }

    /// Either text may be empty: something is only added, or only removed.
    pub struct Change {
        /// A cell, a placeholder or a line number.
        pub place: String,
        pub before: String,
        pub after: String,
    }

    #[derive(Copy, Eq)]
    pub struct Progress {
        pub done: u32,
        pub total: u32,
    }

    pub struct Saved {
        pub file: String,
        pub path: String,
        /// Undo then deletes the file.
        pub created: bool,
        pub undone: bool,
    }

    /// The user's answer to a request for approval.
    #[derive(Copy, Eq)]
    pub enum Decision {
        Deny,
        Once,
        Chat,
        Always,
    }

    #[derive(Default)]
    pub struct CallFilter {
        /// Any of these; all when empty.
        pub statuses: Vec<CallStatus>,
        pub name: Option<String>,
        pub session_id: Option<String>,
        /// An MCP server's name.
        pub server: Option<String>,
        /// Words in its tool's name, its arguments, or the start of its result.
        pub text: Option<String>,
        /// Only calls with a smaller id, for paging.
        pub before: Option<i64>,
    }

    pub struct CallPage {
        /// Newest first.
        pub calls: Vec<ToolCall>,
        pub has_more: bool,
    }
}

impl ToolInfo {
    /// The tool as it is listed for other programs.
    pub fn definition(&self) -> Value {
        serde_json::json!({"name": self.name, "description": self.description, "input_schema": self.input_schema})
    }
}

impl Source {
    /// A source that is no file.
    pub fn working(detail: Text) -> Self {
        Self { file: None, detail, path: None, part: None, quote: None }
    }
}

impl From<Text> for Question {
    fn from(text: Text) -> Self {
        Self { text, changes: Vec::new(), once_only: false }
    }
}
