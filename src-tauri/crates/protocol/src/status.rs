//! Settings, and the state of everything that the engine looks after.

use crate::{Fault, Language, McpServer, Roles, Skill, Text, Tier};

wire! {
    pub struct Status {
        pub settings: Settings,
        /// Settings that an environment variable fixes, which therefore cannot be changed.
        pub overridden: Vec<Overridden>,
        /// The language in force: the chosen one, else the system's.
        pub language: Language,
        pub data_folder: String,
        pub version: String,
        pub model_server: ModelServer,
        pub mcp_servers: Vec<McpServer>,
        /// Why `mcp.json` could not be read.
        pub mcp_error: Option<Fault>,
        pub gateway: GatewayStatus,
        pub skills: Vec<Skill>,
        pub index: IndexStatus,
    }

    /// The way in for other programs. While it listens, it has an address and a token.
    pub struct GatewayStatus {
        pub on: bool,
        pub address: Option<String>,
        pub token: Option<String>,
        pub error: Option<Fault>,
    }

    /// How far the search index has got with the user's folders.
    #[derive(Default)]
    pub struct IndexStatus {
        pub files: u32,
        pub waiting: u32,
        /// Scanned, protected or damaged files.
        pub unreadable: u32,
        /// The embedding model that helps to rank, if there is one.
        pub model: Option<String>,
    }

    pub struct Settings {
        /// Not set: the best installed model is used.
        pub model: Option<String>,
        /// Not set: Deskhand runs Ollama itself.
        pub server: Option<String>,
        pub has_key: bool,
        pub roles: Roles,
        pub workspace: String,
        /// Other folders that tools may use.
        pub folders: Vec<String>,
        /// Not set: follows the system.
        pub language: Option<Language>,
        /// Not set: follows the system.
        pub theme: Option<Theme>,
    }

    pub struct Overridden {
        /// `model`, `server` or `workspace`.
        pub setting: String,
        pub variable: String,
    }

    #[derive(Copy, Eq)]
    pub enum Theme {
        Light,
        Dark,
    }

    #[serde(tag = "setting", content = "value")]
    pub enum SettingChange {
        Model(Option<String>),
        DocumentModel(Option<String>),
        VisionModel(Option<String>),
        EmbeddingModel(Option<String>),
        Tier(Tier),
        Workspace(String),
        Folders(Vec<String>),
        Gateway(bool),
        Language(Option<Language>),
        Theme(Option<Theme>),
    }

    #[derive(Copy, Eq)]
    pub enum ServiceState {
        Stopped,
        Starting,
        Ready,
        /// It ended, and will be started again after a pause.
        Restarting,
        /// It will not be tried again until the user asks.
        Failed,
    }

    pub struct Service {
        pub state: ServiceState,
        pub error: Option<Fault>,
        pub restarts: u32,
    }

    pub struct ModelServer {
        pub kind: ServerKind,
        pub address: Option<String>,
        pub service: Service,
    }

    #[derive(Copy, Eq)]
    pub enum ServerKind {
        /// An Ollama that Deskhand runs.
        Own,
        Ollama,
        OpenAi,
    }

    pub struct Models {
        /// The chat models that the server has.
        pub installed: Vec<Model>,
        /// The one that a turn would use now.
        pub current: Option<String>,
        /// Models worth downloading, smallest first.
        pub suggested: Vec<Suggestion>,
        /// The embedding models that the server has.
        pub embedders: Vec<String>,
        /// The one that would read a picture now, and the one to download if there is none.
        pub vision: Option<String>,
        pub suggested_vision: Suggestion,
        pub memory_bytes: u64,
    }

    pub struct Model {
        pub name: String,
        pub bytes: Option<u64>,
        pub uses_tools: bool,
        /// It reads pictures. An OpenAI-style server does not say.
        pub sees: Option<bool>,
    }

    pub struct Suggestion {
        pub name: String,
        pub title: String,
        pub note: Text,
        pub bytes: u64,
        pub fits: bool,
        /// Set on exactly one: the best for this PC's memory.
        pub recommended: bool,
    }
}

impl Service {
    pub fn new(state: ServiceState) -> Self {
        Self { state, error: None, restarts: 0 }
    }
}
