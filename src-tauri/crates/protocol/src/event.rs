//! What the engine announces. A record is committed before its event; `phase`, `delta`,
//! `form_changed` and `job_progress` are never stored.

use crate::{Fault, Form, Message, Session, Status, ToolCall, Turn};

wire! {
    #[serde(tag = "type")]
    pub enum Event {
        /// Created, renamed, pinned, restored or just used.
        SessionChanged { session: Session },
        SessionDeleted { session_id: String },
        /// With `replaces`, that turn and all later ones leave the chat.
        TurnStarted { turn: Turn, message: Message, replaces: Option<i64> },
        /// `retrying` discards the deltas so far.
        Phase { session_id: String, turn_id: i64, phase: Phase, since: i64 },
        /// More of the reply being written, to append.
        Delta { session_id: String, turn_id: i64, content: String, thinking: String },
        /// A step's stored message, which takes the place of its deltas.
        MessageAdded { message: Message },
        CallChanged { call: ToolCall },
        /// A running call waits for `fill_form` or, without a form, waits no longer.
        FormChanged { call_id: i64, form: Option<Form> },
        /// A running turn has taken up a skill.
        TurnChanged { turn: Turn },
        Notice { session_id: String, turn_id: i64, notice: Fault },
        /// Sent exactly once for every started turn.
        TurnFinished { turn: Turn },
        StatusChanged { status: Status },
        NotesChanged,
        ChecksChanged,
        /// Bytes done of the total, which is zero when unknown.
        JobProgress { job: String, stage: JobStage, done: u64, total: u64 },
    }

    /// Files that the user drags to the window, or picks. The window sends these, as `files`.
    #[serde(tag = "type")]
    pub enum FileEvent {
        Over,
        Left,
        Chosen { paths: Vec<String> },
    }

    #[derive(Copy, Eq)]
    pub enum Phase {
        /// The model server or the MCP servers are starting.
        Preparing,
        /// Another chat has the model.
        Waiting,
        Loading,
        Reading,
        Thinking,
        Writing,
        Calling,
        Retrying,
    }

    #[derive(Copy, Eq)]
    pub enum JobStage {
        Connecting,
        Downloading,
        Checking,
        Copying,
        Finishing,
        /// This counts questions or checks, and not bytes.
        Testing,
    }
}
