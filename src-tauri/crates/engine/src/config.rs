//! What the engine takes from its surroundings. Tests fill it in, and so never alter the environment.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::Language;

#[derive(Clone)]
pub struct Config {
    /// The data folder.
    pub home: PathBuf,
    /// The work folder when neither the settings nor `workspace` name one.
    pub default_workspace: PathBuf,
    /// These four override the settings.
    pub workspace: Option<PathBuf>,
    pub server: Option<String>,
    pub model: Option<String>,
    pub api_key: Option<String>,
    /// In place of the folders that were added in the settings.
    pub folders: Option<Vec<PathBuf>>,
    /// What other programs must show to the gateway. Without it, one is made and kept.
    pub token: Option<String>,
    /// The Ollama program to start, in place of a bundled or installed one.
    pub ollama: Option<PathBuf>,
    /// Where that Ollama keeps its models, when not in its usual place.
    pub ollama_models: Option<OsString>,
    /// The folder that holds a bundled Ollama.
    pub runtime: Option<PathBuf>,
    /// Prepares the command of the bundled Ollama.
    pub launcher: Launcher,
    /// A program that calls `serve_if_asked` first. Documents are read in a copy of it.
    pub reader: PathBuf,
    /// The directories to find programs in.
    pub search_path: Vec<PathBuf>,
    /// The user's home folder and the one for programs' settings, where other programs list their MCP servers.
    pub user_folder: PathBuf,
    pub settings_folder: PathBuf,
    /// Where screenshots land.
    pub picture_folders: Vec<PathBuf>,
    pub use_key_store: bool,
    pub system_language: Language,
    pub approver: Approver,
    /// The tools that other programs may use without approval.
    pub allowed: Vec<String>,
    pub limits: Limits,
}

pub type Launcher = Arc<dyn Fn(&Path) -> Command + Send + Sync>;

/// Who answers when a call needs approval.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approver {
    /// The front end shows the question and sends `decide`.
    User,
    AllowAll,
    Nobody,
    /// Another program is calling: only what is `allowed`, or was granted for always, runs.
    Unattended,
}

#[derive(Clone)]
pub struct Limits {
    pub steps: u32,
    /// Silence after the model's first token. Before it there is no limit: a slow PC may read for minutes.
    pub stall: Duration,
    /// The first pause before a request is retried or a child restarted. It doubles each time.
    pub pause: Duration,
    pub approval: Duration,
    /// For a tool that states no limit of its own.
    pub tool: Duration,
    /// For reading or querying one file.
    pub reading: Duration,
    /// For a child to answer for the first time. Virus scanners make a first start slow.
    pub start: Duration,
    /// How long after an MCP server's start a turn still waits for it. An old server that ignores
    /// the current handshake needs ten seconds.
    pub mcp_wait: Duration,
    pub health_interval: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 12,
            stall: Duration::from_secs(60),
            pause: Duration::from_millis(250),
            approval: Duration::from_secs(600),
            tool: Duration::from_secs(60),
            reading: Duration::from_secs(120),
            start: Duration::from_secs(60),
            mcp_wait: Duration::from_secs(15),
            health_interval: Duration::from_secs(15),
        }
    }
}

impl Config {
    /// A configuration that takes nothing from the user's account but where programs are.
    pub fn new(home: PathBuf, default_workspace: PathBuf) -> Self {
        Self {
            user_folder: home.with_file_name("user"),
            picture_folders: vec![home.with_file_name("pictures")],
            settings_folder: home.with_file_name("settings"),
            home,
            default_workspace,
            workspace: None,
            server: None,
            model: None,
            api_key: None,
            folders: None,
            token: None,
            ollama: None,
            ollama_models: None,
            runtime: None,
            launcher: Arc::new(|program| Command::new(program)),
            reader: env::current_exe().unwrap_or_default(),
            search_path: crate::process::search_path(),
            use_key_store: false,
            system_language: Language::En,
            approver: Approver::User,
            allowed: Vec::new(),
            limits: Limits::default(),
        }
    }

    pub fn from_environment() -> Self {
        let raw = |name: &str| env::var_os(name).filter(|value| !value.is_empty());
        let text = |name: &str| raw(name).map(|value| value.to_string_lossy().trim().to_owned());
        let folder = |name: &str| raw(name).and_then(|value| path::absolute(value).ok());

        let user = dirs::home_dir().unwrap_or_default();
        let data = dirs::data_local_dir().unwrap_or_else(|| user.clone());
        let documents = dirs::document_dir().unwrap_or_else(|| user.join("Documents"));
        let home = folder("DESKHAND_HOME").unwrap_or_else(|| data.join("Deskhand"));
        let chinese = sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh"));
        Self {
            workspace: folder("DESKHAND_WORKSPACE"),
            server: text("DESKHAND_SERVER"),
            model: text("DESKHAND_MODEL"),
            api_key: text("DESKHAND_API_KEY"),
            token: text("DESKHAND_TOKEN"),
            ollama: raw("DESKHAND_OLLAMA").map(PathBuf::from),
            ollama_models: raw("OLLAMA_MODELS"),
            runtime: env::current_exe().ok().map(|program| program.with_file_name("runtime")),
            settings_folder: dirs::config_dir().unwrap_or_else(|| user.clone()),
            picture_folders: [(dirs::picture_dir(), "Pictures"), (dirs::desktop_dir(), "Desktop")]
                .map(|(known, usual)| known.unwrap_or_else(|| user.join(usual)))
                .into(),
            user_folder: user,
            use_key_store: true,
            system_language: if chinese { Language::Zh } else { Language::En },
            ..Self::new(home, documents.join("Deskhand"))
        }
    }

    pub fn skills_folder(&self) -> PathBuf {
        self.home.join("skills")
    }

    pub fn logs_folder(&self) -> PathBuf {
        self.home.join("logs")
    }

    /// Holds what can be made again from the user's files.
    pub(crate) fn cache_folder(&self) -> PathBuf {
        self.home.join("cache")
    }

    pub(crate) fn tables_folder(&self) -> PathBuf {
        self.cache_folder().join("tables")
    }

    pub(crate) fn replies_folder(&self) -> PathBuf {
        self.cache_folder().join("replies")
    }

    pub(crate) fn mcp_file(&self) -> PathBuf {
        self.home.join("mcp.json")
    }

    pub(crate) fn bundles_folder(&self) -> PathBuf {
        self.home.join("bundles")
    }

    pub(crate) fn secrets_folder(&self) -> PathBuf {
        self.home.join("secrets")
    }

    pub(crate) fn own_folders(&self) -> [PathBuf; 6] {
        [
            self.skills_folder(),
            self.bundles_folder(),
            self.secrets_folder(),
            self.logs_folder(),
            self.run_folder(),
            self.cache_folder(),
        ]
    }

    /// Holds what the running copies of Deskhand tell one another.
    pub(crate) fn run_folder(&self) -> PathBuf {
        self.home.join("run")
    }
}
