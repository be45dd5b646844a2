//! Opens the data folder, holds the parts together, and closes them in order.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use deskhand_documents::kind::is_document_name;
use deskhand_documents::picture::is_picture_name;
use deskhand_protocol::{Event, Fault, Language, Saved, Status, ToolCall, ToolInfo, Trace};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::agent::{Running, Warmth};
use crate::documents::Recent;
use crate::events::Events;
use crate::gateway::{self, Gateway};
use crate::mcp::McpServers;
use crate::model::{Call, Servers};
use crate::presence::Presence;
use crate::search::{self, Index};
use crate::settings::Settings;
use crate::skills::Skills;
use crate::store::Store;
use crate::tools::{self, Approvals, Finished, Runner, Toolbox, built_in};
use crate::{Config, Result, disk, watch};

/// Children start when they are first needed, or at [`Engine::start`]. Dropping the engine ends them.
pub struct Engine {
    pub(crate) core: Arc<Core>,
}

pub struct Core {
    pub config: Arc<Config>,
    pub settings: Arc<Settings>,
    pub store: Store,
    pub events: Events,
    pub servers: Servers,
    pub mcp: McpServers,
    pub gateway: Gateway,
    pub skills: Skills,
    pub index: Index,
    pub recent: Recent,
    pub approvals: Approvals,
    pub running: Running,
    pub warmth: Warmth,
    pub jobs: Mutex<HashMap<String, CancellationToken>>,
    pub tasks: TaskTracker,
    pub closing: CancellationToken,
}

impl Engine {
    pub async fn open(config: Config) -> Result<Self> {
        let config = Arc::new(config);
        disk::create_private_folder(&config.home)?;
        let settings = Arc::new(Settings::open(config.clone())?);
        let run_folder = config.run_folder();
        let (presence, _no_other_copy_starts) = disk::blocking(move || Presence::enter(&run_folder)).await?;
        let presence = Arc::new(presence);
        let store = Store::open(&config.home.join("deskhand.db"), presence.clone()).await?;
        let events = Events::default();
        let (index, recent, approvals, running, warmth, jobs, tasks, closing) = Default::default();
        let core = Arc::new(Core {
            servers: Servers::new(config.clone(), settings.clone(), presence, events.clone()),
            mcp: McpServers::new(config.clone(), events.clone()),
            gateway: Gateway::default(),
            skills: Skills::new(config.clone(), settings.clone(), events.clone()),
            config,
            settings,
            store,
            events,
            index,
            recent,
            approvals,
            running,
            warmth,
            jobs,
            tasks,
            closing,
        });
        core.in_background(|core| async move {
            loop {
                core.events.status_touched().await;
                core.events.emit(Event::StatusChanged { status: core.status() });
            }
        });
        Ok(Self { core })
    }

    /// For a front end that stays open: starts Ollama, the MCP servers and, if it is switched on, the
    /// gateway, and watches the skills and the user's folders.
    pub fn start(&self) {
        self.core.servers.lead();
        gateway::follow_settings(&self.core);
        self.watch();
    }

    pub(crate) fn watch(&self) {
        self.core.in_background(|core| async move { watch::watch(&core).await });
        self.core.in_background(|core| async move { search::keep_current(&core).await });
    }

    pub fn subscribe(&self) -> UnboundedReceiver<Event> {
        self.core.events.subscribe()
    }

    pub fn language(&self) -> Language {
        self.core.settings.language()
    }

    pub fn workspace(&self) -> PathBuf {
        self.core.settings.workspace()
    }

    pub async fn trace(&self, session_id: &str) -> Result<Trace> {
        self.core.store.trace(session_id).await
    }

    /// Runs one tool outside any chat, with the usual checks, and records the call. Its notices come with it.
    pub async fn call(&self, name: &str, arguments: Value) -> Result<(ToolCall, Vec<Fault>)> {
        let core = &self.core;
        core.call(Call { name: name.into(), arguments }, &core.closing)
            .await
            .map(|finished| (finished.call, finished.notices))
    }

    /// Takes back the latest change to a file that still stands.
    pub async fn undo_latest(&self) -> Result<Saved> {
        tools::undo(&self.core, self.core.store.latest_change().await?.ok_or_else(Fault::nothing_to_undo)?)
            .await
    }

    /// A file that a chat's tools may read, and whether it is a document or a picture, which is safe to open.
    pub async fn reachable_file(&self, session_id: Option<&str>, path: &str) -> Result<(PathBuf, bool)> {
        let file = self.core.reach(session_id).await?.resolve(path)?;
        let found = (file.whole().into(), is_document_name(&file.shown) || is_picture_name(&file.shown));
        if file.real.is_file() { Ok(found) } else { Err(Fault::file_missing(file.shown)) }
    }

    /// Interrupts running turns, and returns when they are stored and every child is gone.
    pub async fn close(&self) {
        let core = &self.core;
        core.closing.cancel();
        core.tasks.close();
        core.tasks.wait().await;
        tokio::join!(core.servers.stop(), core.mcp.stop(), core.store.close(), core.index.close());
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.core.closing.cancel();
    }
}

impl Core {
    /// Runs work until it ends or the engine closes.
    pub fn in_background<F: Future<Output: Send> + Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>) -> F,
    ) {
        self.tasks.spawn(self.closing.clone().run_until_cancelled_owned(work(self.clone())));
    }

    pub async fn call(self: &Arc<Self>, call: Call, cancel: &CancellationToken) -> Result<Finished> {
        let toolbox = self.toolbox_for(std::slice::from_ref(&call.name)).await;
        let runner =
            Runner { core: self, toolbox: &toolbox, origin: None, room: usize::MAX, opening: None, cancel };
        runner.run(vec![call]).await?.pop().ok_or_else(Fault::internal)
    }

    /// Enough tools to run those that are named. No skill is loaded and no server waited for without need.
    pub async fn toolbox_for(&self, names: &[String]) -> Toolbox {
        let mut toolbox = Toolbox { tools: built_in().to_vec(), disabled: self.settings.disabled_tools() };
        let is_enough = |toolbox: &Toolbox| {
            names.iter().all(|name| toolbox.find(name).is_some_and(|tool| tool.action.fallbacks().is_empty()))
        };
        if !is_enough(&toolbox) {
            toolbox.tools.extend(self.skills.current().await.tools.iter().cloned());
        }
        if is_enough(&toolbox) { toolbox } else { self.toolbox().await.0 }
    }

    /// Every tool as it is now, and a notice for each MCP server whose tools are missing.
    pub async fn toolbox(&self) -> (Toolbox, Vec<Fault>) {
        let (skills, (mcp, notices)) = tokio::join!(self.skills.current(), self.mcp.tools());
        let mut names = HashSet::new();
        let tools = built_in()
            .iter()
            .cloned()
            .chain(skills.tools.iter().cloned())
            .chain(mcp)
            .filter(|tool| names.insert(tool.name.clone()));
        (Toolbox { tools: tools.collect(), disabled: self.settings.disabled_tools() }, notices)
    }

    pub async fn list_tools(&self) -> Result<Vec<ToolInfo>> {
        let (toolbox, mut list) = (self.toolbox().await.0, Vec::new());
        for tool in &toolbox.tools {
            list.push(ToolInfo {
                name: tool.name.clone(),
                title: tool.title.clone(),
                description: tool.description.clone(),
                input_schema: tool.input.json.clone(),
                provider: tool.provider.clone(),
                enabled: !toolbox.disabled.contains(&tool.name),
                always_allowed: self.store.is_granted(&tool.name, &tool.action.fingerprint(), None).await?,
            });
        }
        Ok(list)
    }

    pub fn status(&self) -> Status {
        let values = self.settings.get();
        Status {
            settings: deskhand_protocol::Settings {
                roles: values.roles(),
                model: values.model,
                server: values.server,
                has_key: values.has_key || self.config.api_key.is_some(),
                workspace: self.settings.workspace().display().to_string(),
                folders: values.folders.iter().map(|folder| folder.display().to_string()).collect(),
                language: values.language,
                theme: values.theme,
            },
            overridden: self.settings.overridden(),
            language: self.settings.language(),
            data_folder: self.config.home.display().to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            model_server: self.servers.status(),
            mcp_servers: self.mcp.status(),
            mcp_error: self.mcp.file_error(),
            gateway: self.gateway.status(),
            skills: self.skills.list(Toolbox {
                tools: built_in().iter().cloned().chain(self.mcp.ready_tools()).collect(),
                disabled: self.settings.disabled_tools(),
            }),
            index: self.index.status.lock().clone(),
        }
    }
}
