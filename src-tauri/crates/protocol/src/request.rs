//! What a front end may ask, each with the type of its reply. A request that fails gives a `Fault`.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::*;

macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? } -> $reply:ty;)*) => {
        // No `Debug` output of a request may be logged: several carry secrets.
        #[derive(serde::Deserialize, TS)]
        #[serde(tag = "method", content = "params", rename_all = "snake_case")]
        pub enum Request {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        #[derive(Debug, Serialize, TS)]
        #[serde(tag = "method", content = "reply", rename_all = "snake_case")]
        pub enum Reply {
            $($name($reply),)*
        }
    };
}

requests! {
    GetStatus {} -> Box<Status>;
    ChangeSetting { change: SettingChange } -> ();

    /// Pinned chats first, then the most recently used.
    ListSessions { search: Option<String> } -> Vec<Session>;
    /// The latest turns, or those before the turn `before`.
    GetChat { session_id: String, before: Option<i64> } -> Chat;
    RenameSession { session_id: String, title: String } -> ();
    PinSession { session_id: String, pinned: bool } -> ();
    /// Stops the chat's turn. `restore_session` undoes it for ten minutes.
    DeleteSession { session_id: String } -> ();
    RestoreSession { session_id: String } -> ();
    /// Writes Markdown, or the whole trace when the path ends in `.json`.
    ExportSession { session_id: String, path: String } -> ();

    /// Stores the message and starts a turn, in a new chat when none is given. Retry and
    /// edit-and-resend name the turn that this one replaces.
    Send { session_id: Option<String>, text: String, replaces: Option<i64>, attachments: Option<Vec<String>> } -> Turn;
    Stop { session_id: String } -> ();
    Decide { call_id: i64, decision: Decision } -> ();
    /// Answers a running call's form or, without values, declines to.
    FillForm { call_id: i64, values: Option<Value> } -> ();
    /// Lets the model load and read its instructions while the user types. Cheap to repeat.
    Warm {} -> ();

    /// Keeps a pasted file in the work folder, and gives its path.
    KeepFile { name: String, base64: String } -> String;
    /// Whole paths of the user's files whose names hold the text, the best first.
    FindFiles { text: String } -> Vec<String>;
    /// For a file that the chat's tools may read.
    GetPassage { session_id: Option<String>, path: String, part: u32 } -> Passage;
    /// A page of rows. It fails if the file has changed since the call.
    GetRows { call_id: i64, rows: RowSet, offset: u64 } -> Table;
    /// Saves the whole result of a query, as CSV when the path ends so, and otherwise as XLSX.
    SaveTable { call_id: i64, path: String } -> ();
    SavePicture { path: String, base64: String } -> ();
    /// Takes back what a call did to a file, unless the file has changed since.
    Undo { call_id: i64 } -> ();

    ListNotes {} -> Vec<Note>;
    /// Without an id, adds one.
    SaveNote { id: Option<i64>, text: String } -> ();
    DeleteNote { id: i64 } -> ();

    ListCalls { filter: CallFilter } -> CallPage;
    GetCall { call_id: i64 } -> Box<ToolCall>;
    /// Each as a `data:` address.
    GetPictures { call_id: i64 } -> Vec<String>;
    /// Runs one tool outside any chat, with the usual approval, and replies when it has ended.
    CallTool { job: String, name: String, arguments: Value } -> Box<ToolCall>;
    ListTools {} -> Vec<ToolInfo>;
    SwitchTool { name: String, enabled: bool } -> ();
    /// Withdraws every standing approval of a tool.
    RevokeTool { name: String } -> ();

    /// The latest turns of all chats, newest first, each with its request. Reruns are left out.
    ListTurns { only_failed: bool, before: Option<i64> } -> Vec<(Turn, String)>;
    /// It may be asked again and again while the turn runs.
    InspectTurn { turn_id: i64 } -> Box<Inspection>;
    InspectRequest { request_id: i64 } -> Box<Seen>;
    GetEvidence { call_id: i64 } -> Evidence;
    /// Starts the turn again after the same chat, in a hidden chat of its own. `stop` stops it.
    Rerun { turn_id: i64, setup: RerunSetup } -> Turn;
    ListChecks {} -> Vec<Check>;
    /// The turn's check or, if it has none, one made from what it did, which is not kept yet.
    DraftCheck { turn_id: i64 } -> Check;
    SaveCheck { check: Check } -> ();
    DeleteCheck { turn_id: i64 } -> ();
    /// Reruns the named checks, or all, one after another. It is a job, and replies when it has ended.
    RunChecks { job: String, turn_ids: Option<Vec<i64>>, model: Option<String>, live: bool } -> Vec<Check>;
    GetOverview { days: u32 } -> Box<Overview>;
    ExportTurn { turn_id: i64, form: TraceForm, path: String } -> ();
    /// With a turn, its trace is among the files.
    PreviewSupport { turn_id: Option<i64> } -> Vec<SupportFile>;
    /// Writes exactly these files into a zip file.
    SaveSupport { files: Vec<SupportFile>, path: String } -> ();
    /// It asks the model nothing.
    GetCheckup {} -> Box<Checkup>;
    /// Measures and tests the chosen model, which takes a slow PC a minute or two. It is a job.
    TestModel { job: String } -> ();

    /// Waits for the model server to start, and fails if it cannot.
    ListModels {} -> Box<Models>;
    /// The chat models on another server or, without an address, on the one in use. Nothing is changed.
    ListServerModels { address: Option<String>, key: Option<String> } -> Vec<Model>;
    /// Without a key, the one saved for that server stays. Choosing none puts the tier back to L1.
    ChooseStronger { stronger: Option<Stronger>, key: Option<String> } -> ();
    GetClientSetups {} -> Vec<ClientSetup>;
    /// For a paste that the web view passes on without its picture. It gives the path, if there is one.
    KeepClipboard { name: String } -> Option<String>;
    /// A small copy of a picture that the chat's tools may read, as a `data:` address.
    GetThumbnail { session_id: Option<String>, path: String } -> String;
    /// The three jobs below reply when they end. `job` is any new id, for progress and `cancel_job`.
    /// A model that arrives becomes the chosen one, and its name is the reply.
    DownloadModel { job: String, name: String } -> String;
    ImportModel { job: String, path: String } -> String;
    /// Checks a server and switches to it; without an address, goes back to Deskhand's own Ollama.
    /// Without a key, the one saved for that address is kept; an empty key removes it.
    Connect { job: String, address: Option<String>, key: Option<String> } -> ();
    CancelJob { job: String } -> ();

    RestartModelServer {} -> ();
    /// The last lines of standard error of an MCP server or, without a name, of Ollama.
    GetLog { mcp_server: Option<String> } -> String;

    RestartServer { name: String } -> ();
    SwitchServer { name: String, enabled: bool } -> ();
    GetServer { name: String } -> ServerSetup;
    /// Adds an MCP server, or changes the one that it `replaces`.
    SaveServer { setup: ServerSetup, replaces: Option<String> } -> ();
    RemoveServer { name: String } -> ();
    /// The servers in a pasted piece of another program's configuration. Nothing is saved.
    ReadServers { text: String } -> Vec<ServerSetup>;
    FindServers {} -> Vec<FoundServers>;
    ReadBundle { path: String } -> Bundle;
    InstallBundle { path: String, values: Value } -> ();
    ListResources { server: String } -> Vec<McpResource>;
    /// Keeps a copy of the resource in the work folder, and gives its path.
    KeepResource { server: String, resource: McpResource } -> String;
    /// The text of an MCP server's prompt.
    GetPrompt { server: String, name: String, values: Value } -> String;

    SwitchSkill { id: String, enabled: bool } -> ();
    /// Without secrets. One that is left out when they are saved stays as it is.
    GetSkillSettings { id: String } -> Value;
    SaveSkillSettings { id: String, values: Value } -> ();
    /// The three below give a draft, which nothing keeps until `save_skill`.
    OpenSkill { id: String } -> SkillDraft;
    DraftSkill { kind: SkillKind, title: String, description: String } -> SkillDraft;
    /// A routine that makes a chat's calls again.
    DraftRoutine { session_id: String } -> SkillDraft;
    /// The skill as it would be once saved.
    CheckSkill { draft: SkillDraft } -> Box<Skill>;
    /// Files that the draft leaves out stay as they are.
    SaveSkill { draft: SkillDraft } -> ();
    /// An edited skill goes back to the shipped one.
    RemoveSkill { id: String } -> ();
    /// `path` is a folder or a zip file, which may hold several skills.
    PreviewSkills { path: String } -> Vec<SkillPreview>;
    ImportSkills { path: String, enabled: bool } -> ();
    /// Writes a zip file when the path ends so, and otherwise a folder in that folder. Gives what it wrote.
    ExportSkill { id: String, path: String } -> String;
}

wire! {
    /// What only the window can do. The reply is the chosen path, if any.
    #[serde(tag = "action")]
    pub enum NativeRequest {
        PickFile { extensions: Vec<String> },
        PickFolder,
        /// The files come as a `files` event, as dropped ones do.
        PickFiles,
        /// The name's extension decides which kinds are offered: `md` (or JSON), `xlsx` (or CSV), or only itself.
        PickExportFile { name: String },
        /// Opens a document that the chat's tools may read in its own program. Any other file is
        /// shown in the file manager.
        OpenFile { session_id: Option<String>, path: String },
        /// Shows a folder in the file manager. It works even when the engine could not open.
        OpenFolder { folder: Folder },
        /// Opens an `http`, `https` or `mailto` address in the system's program for it.
        OpenLink { url: String },
    }

    #[derive(Copy, Eq)]
    pub enum Folder {
        Data,
        Skills,
        Workspace,
    }
}
