//! Chats, their turns, and what was said in them.

use serde_json::Value;

use crate::{Diagnosis, Fault, Filling, Sending, SkillUse, ToolCall};

wire! {
    pub struct Session {
        pub id: String,
        pub title: String,
        pub pinned: bool,
        pub created_at: i64,
        pub updated_at: i64,
        /// The words around the match, in search results only.
        pub snippet: Option<String>,
    }

    /// One request from the user and everything done to answer it.
    pub struct Turn {
        pub id: i64,
        pub session_id: String,
        pub status: TurnStatus,
        pub error: Option<Fault>,
        /// Things the user should know that did not stop the turn.
        pub notices: Vec<Fault>,
        pub skill: Option<SkillUse>,
        /// Set when it failed, or ended with an answer that did not do the work.
        pub diagnosis: Option<Diagnosis>,
        /// Set when it ends.
        pub sent: Vec<Sending>,
        /// It belongs to no chat that is listed.
        pub is_rerun: bool,
        /// Replaced by Retry or an edit. It stays in the trace, but not in the chat.
        pub superseded: bool,
        pub started_at: i64,
        pub finished_at: Option<i64>,
    }

    #[derive(Copy, Eq)]
    pub enum TurnStatus {
        Running,
        Done,
        Failed,
        Cancelled,
        /// The app ended while the turn was running.
        Interrupted,
    }

    /// A turn opens with one user message. Each step of the model adds an assistant message, whose
    /// content is empty when the step only called tools.
    pub struct Message {
        pub id: i64,
        pub session_id: String,
        pub turn_id: i64,
        pub role: Role,
        pub content: String,
        pub thinking: String,
        /// Whole paths. The chat's tools may use these files, wherever they are.
        pub attachments: Vec<String>,
        /// What the model was told about the attachments.
        pub briefing: String,
        pub created_at: i64,
    }

    #[derive(Copy, Eq)]
    pub enum Role {
        User,
        Assistant,
    }

    /// A run of a chat's turns with their records, each list oldest first.
    pub struct Chat {
        pub session: Session,
        pub turns: Vec<Turn>,
        pub messages: Vec<Message>,
        pub calls: Vec<ToolCall>,
        pub has_earlier: bool,
    }

    /// One attempt to get a reply from the model.
    pub struct ModelRequest {
        pub id: i64,
        pub turn_id: Option<i64>,
        /// The call that made it, where a tool asked the model.
        pub call_id: Option<i64>,
        pub model: String,
        pub server: String,
        pub is_stronger: bool,
        /// Exactly what was sent.
        pub body: Value,
        pub status: TurnStatus,
        /// What came back, however far it got.
        pub reply: Option<Value>,
        pub error: Option<Fault>,
        pub usage: Usage,
        pub filling: Filling,
        /// When it was ready to be sent, and when the model was free for it.
        pub queued_at: i64,
        pub started_at: i64,
        /// Set if the model first had to be loaded.
        pub loaded_at: Option<i64>,
        pub first_token_at: Option<i64>,
        pub finished_at: Option<i64>,
    }

    /// The server's own figures for a request, where it gives them.
    #[derive(Default)]
    pub struct Usage {
        pub prompt_tokens: Option<u64>,
        pub reply_tokens: Option<u64>,
        pub load_ms: Option<u64>,
        pub read_ms: Option<u64>,
        pub write_ms: Option<u64>,
    }

    /// Something that the model is told in every chat.
    pub struct Note {
        pub id: i64,
        pub text: String,
        pub updated_at: i64,
    }

    /// Everything recorded for a chat, superseded turns and whole results included.
    pub struct Trace {
        pub session: Session,
        pub turns: Vec<Turn>,
        pub messages: Vec<Message>,
        pub model_requests: Vec<ModelRequest>,
        pub tool_calls: Vec<ToolCall>,
    }
}
