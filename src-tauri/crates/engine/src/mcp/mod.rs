//! MCP servers, as `mcp.json` lists them. They start side by side, and one that is slow or broken
//! holds up none of the others.

pub mod bundle;
mod call;
pub mod clients;
mod config;
mod connection;
pub mod foreign;
mod material;
mod offer;
mod server;
pub mod setup;
mod sieve;
mod tool;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::{Code, Fault, McpServer, Service, ServiceState};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use self::config::Entry;
use self::connection::Connection;
use self::server::Offered;
use crate::events::Events;
use crate::process::Supervisor;
use crate::secrets::Hidden;
use crate::tools::Tool;
use crate::{Config, Result, disk};

/// After this, a server that could not be reached is tried again when its tools are next wanted.
const RECONNECT_AFTER: Duration = Duration::from_secs(30);

pub struct McpServers {
    config: Arc<Config>,
    events: Events,
    /// In order of name, so that the prompt stays the same and the model's cache holds.
    known: Mutex<BTreeMap<String, Known>>,
    file_error: Mutex<Option<Fault>>,
    started: OnceCell<()>,
    reloading: tokio::sync::Mutex<()>,
    editing: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
struct Known {
    wanted: Wanted,
    supervisor: Option<Arc<Supervisor<Offered>>>,
}

#[derive(Clone, PartialEq)]
struct Wanted {
    place: String,
    /// Not set when it is switched off.
    entry: Option<Result<Arc<Entry>>>,
}

impl McpServers {
    pub fn new(config: Arc<Config>, events: Events) -> Self {
        let (known, file_error, started, reloading, editing) = Default::default();
        Self { config, events, known, file_error, started, reloading, editing }
    }

    pub async fn start(&self) {
        self.started.get_or_init(async || drop(self.reload().await)).await;
    }

    /// Applies what changed in the file. A file with a mistake leaves the servers as they are.
    pub async fn reload(&self) -> Result<()> {
        let (_reloading, config) = (self.reloading.lock().await, self.config.clone());
        let wanted = disk::blocking(move || wanted(&config)).await;
        *self.file_error.lock() = wanted.as_ref().err().cloned();
        self.events.touch_status();
        self.apply(wanted?).await;
        Ok(())
    }

    /// Runs a change to the file, and applies it.
    pub async fn edit(&self, change: impl FnOnce(&Config) -> Result<()> + Send + 'static) -> Result<()> {
        let (_editing, config) = (self.editing.lock().await, self.config.clone());
        disk::blocking(move || change(&config)).await?;
        self.reload().await?;
        let config = self.config.clone();
        disk::blocking(move || bundle::remove_unused(&config)).await
    }

    pub async fn restart(&self, name: &str) -> Result<()> {
        self.reload().await.ok();
        self.supervisor(name).map(|supervisor| supervisor.restart())
    }

    pub async fn stop(&self) {
        let _reloading = self.reloading.lock().await;
        self.apply(BTreeMap::new()).await;
    }

    async fn apply(&self, wanted: BTreeMap<String, Wanted>) {
        let is_outdated = |name: &String, known: &Known| wanted.get(name) != Some(&known.wanted);
        let before = self.known.lock().clone();
        let outdated = before.iter().filter(|(name, known)| is_outdated(name, known));
        join_all(outdated.filter_map(|(_, known)| Some(known.supervisor.as_ref()?.stop()))).await;
        let mut known = self.known.lock();
        known.retain(|name, known| !is_outdated(name, known));
        for (name, wanted) in wanted {
            known.entry(name.clone()).or_insert_with(|| {
                let start =
                    |entry| Arc::new(server::start(name, entry, self.config.clone(), self.events.clone()));
                Known { supervisor: wanted.entry.clone().map(start), wanted }
            });
        }
        self.events.touch_status();
    }

    /// The tools of the servers that are up, after a short wait for those that are starting, and
    /// a notice for each server that is not.
    pub async fn tools(&self) -> (Vec<Arc<Tool>>, Vec<Fault>) {
        self.start().await;
        let known = self.known.lock().clone();
        let running: Vec<_> =
            known.into_iter().filter_map(|(name, known)| Some((name, known.supervisor?))).collect();
        for (_, server) in running.iter().filter(|(_, server)| server.down_for() > RECONNECT_AFTER) {
            server
                .service()
                .error
                .filter(|fault| fault.code == Code::McpUnreachable)
                .inspect(|_| server.restart());
        }
        join_all(running.iter().map(|(_, server)| server.settle(self.config.limits.mcp_wait))).await;
        let (mut tools, mut notices) = (Vec::new(), Vec::from_iter(self.file_error()));
        for (name, server) in running {
            match (server.offer(), server.service()) {
                (Some(offered), _) => tools.extend(offered.tools),
                (None, service) if service.state == ServiceState::Stopped => {}
                (None, service) => notices.push(service.error.unwrap_or_else(|| Fault::mcp_slow(name))),
            }
        }
        (tools, notices)
    }

    /// As `tools`, without waiting.
    pub fn ready_tools(&self) -> Vec<Arc<Tool>> {
        self.known.lock().values().filter_map(Known::offered).flat_map(|offered| offered.tools).collect()
    }

    pub fn status(&self) -> Vec<McpServer> {
        let describe = |(name, known): (&String, &Known)| {
            let (server, offered) = (known.supervisor.as_ref(), known.offered());
            McpServer {
                name: name.clone(),
                enabled: server.is_some(),
                place: known.wanted.place.clone(),
                service: server.map_or(Service::new(ServiceState::Stopped), |server| server.service()),
                tools: offered.as_ref().map_or(0, |offered| offered.tools.len() as u32),
                has_resources: offered.as_ref().is_some_and(|offered| offered.has_resources),
                prompts: offered.map(|offered| offered.prompts).unwrap_or_default(),
            }
        };
        self.known.lock().iter().map(describe).collect()
    }

    /// All that the servers which are switched on were given.
    pub async fn secrets(&self) -> Hidden {
        self.start().await;
        let mut all = Hidden::default();
        for entry in self.known.lock().values().filter_map(|known| known.wanted.entry.clone()?.ok()) {
            all.extend(entry.hidden.clone());
        }
        all
    }

    pub fn file_error(&self) -> Option<Fault> {
        self.file_error.lock().clone()
    }

    pub fn log(&self, name: &str) -> Result<String> {
        let known = self.known.lock().get(name).cloned().ok_or_else(|| Fault::not_found(name))?;
        let entry = known.wanted.entry.and_then(Result::ok).unwrap_or_default();
        Ok(known.supervisor.map(|server| entry.hidden.redact(&server.log())).unwrap_or_default())
    }

    async fn connection(&self, name: &str) -> Result<Arc<Connection>> {
        self.start().await;
        Ok(self.supervisor(name)?.ready().await?.connection)
    }

    fn supervisor(&self, name: &str) -> Result<Arc<Supervisor<Offered>>> {
        self.known
            .lock()
            .get(name)
            .and_then(|known| known.supervisor.clone())
            .ok_or_else(|| Fault::not_found(name))
    }
}

impl Known {
    fn offered(&self) -> Option<Offered> {
        self.supervisor.as_ref()?.offer()
    }
}

fn wanted(config: &Config) -> Result<BTreeMap<String, Wanted>> {
    let file = config::read(&config.mcp_file())?;
    let one = |(name, written): (&String, &serde_json::Value)| {
        let entry = Entry::parse(name, written);
        let place = entry.as_ref().map(Entry::place).unwrap_or_default();
        let entry = (written["disabled"] != true).then(|| entry?.resolve(name, config).map(Arc::new));
        (name.clone(), Wanted { place, entry })
    };
    Ok(file["mcpServers"].as_object().into_iter().flatten().map(one).collect())
}
