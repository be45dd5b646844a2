//! MCP servers over stdio, as `mcp.json` lists them. They start side by side, and one that is slow
//! or broken holds up none of the others.

mod config;
mod offer;
mod server;
mod tool;

use std::collections::BTreeMap;
use std::sync::Arc;

use deskhand_protocol::{Fault, McpServer, ServiceState};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::events::Events;
use crate::process::Supervisor;
use crate::tools::Tool;
use crate::{Config, Result};

pub struct McpServers {
    config: Arc<Config>,
    events: Events,
    /// In order of name, so that the prompt stays the same and the model's cache holds.
    running: Mutex<BTreeMap<String, Running>>,
    file_error: Mutex<Option<Fault>>,
    started: OnceCell<()>,
    reloading: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
struct Running {
    entry: Value,
    supervisor: Arc<Supervisor<Vec<Arc<Tool>>>>,
}

impl McpServers {
    pub fn new(config: Arc<Config>, events: Events) -> Self {
        let (running, file_error, started, reloading) = Default::default();
        Self { config, events, running, file_error, started, reloading }
    }

    pub async fn start(&self) {
        self.started.get_or_init(async || drop(self.reload(None).await)).await;
    }

    /// Applies what changed in the file. A file with a mistake leaves the servers as they are.
    pub async fn reload(&self, restart: Option<&str>) -> Result<()> {
        let _reloading = self.reloading.lock().await;
        let wanted = config::read(&self.config.home.join("mcp.json"));
        *self.file_error.lock() = wanted.as_ref().err().cloned();
        self.events.touch_status();
        if let Some(server) = restart.and_then(|name| self.running.lock().get(name).cloned()) {
            server.supervisor.restart();
        }
        self.apply(wanted?).await;
        Ok(())
    }

    pub async fn stop(&self) {
        let _reloading = self.reloading.lock().await;
        self.apply(BTreeMap::new()).await;
    }

    async fn apply(&self, wanted: BTreeMap<String, Value>) {
        let is_outdated = |name: &String, server: &mut Running| wanted.get(name) != Some(&server.entry);
        let outdated: Vec<_> = self.running.lock().extract_if(.., is_outdated).collect();
        join_all(outdated.iter().map(|(_, server)| server.supervisor.stop())).await;
        for (name, entry) in wanted {
            self.running.lock().entry(name.clone()).or_insert_with(|| Running {
                supervisor: Arc::new(server::start(
                    name,
                    entry.clone(),
                    self.config.clone(),
                    self.events.clone(),
                )),
                entry,
            });
        }
        self.events.touch_status();
    }

    /// The tools of the servers that are up, after a short wait for those that are starting, and
    /// a notice for each server that is not.
    pub async fn tools(&self) -> (Vec<Arc<Tool>>, Vec<Fault>) {
        self.start().await;
        let running = self.running.lock().clone();
        join_all(running.values().map(|server| server.supervisor.settle(self.config.limits.mcp_wait))).await;
        let (mut tools, mut notices) = (Vec::new(), Vec::from_iter(self.file_error()));
        for (name, server) in running {
            match (server.supervisor.offer(), server.supervisor.service()) {
                (Some(offered), _) => tools.extend(offered),
                (None, service) if service.state == ServiceState::Stopped => {}
                (None, service) => notices.push(service.error.unwrap_or_else(|| Fault::mcp_slow(name))),
            }
        }
        (tools, notices)
    }

    pub fn status(&self) -> Vec<McpServer> {
        let describe = |(name, server): (&String, &Running)| McpServer {
            name: name.clone(),
            service: server.supervisor.service(),
            tools: server.supervisor.offer().map_or(0, |tools| tools.len() as u32),
        };
        self.running.lock().iter().map(describe).collect()
    }

    pub fn file_error(&self) -> Option<Fault> {
        self.file_error.lock().clone()
    }

    pub fn log(&self, name: &str) -> Result<String> {
        self.running
            .lock()
            .get(name)
            .map(|server| server.supervisor.log())
            .ok_or_else(|| Fault::not_found(name))
    }
}
