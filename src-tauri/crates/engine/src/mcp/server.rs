//! One life of one MCP server: start it, learn its tools, and notice when it ends.

use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::Fault;
use rmcp::model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::NotificationContext;
use rmcp::{ClientHandler, ClientLifecycleMode, ClientServiceExt, RoleClient};
use serde::Deserialize;
use serde_json::Value;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::Notify;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::config::Entry;
use super::tool::{self, Connection};
use crate::events::Events;
use crate::process::{self, Life, Supervisor};
use crate::tools::Tool;
use crate::{Config, Result};

/// How long a server gets to end by itself once its input has closed.
const FAREWELL: Duration = Duration::from_millis(300);

type Tools = Vec<Arc<Tool>>;

pub fn start(name: String, entry: Value, config: Arc<Config>, events: Events) -> Supervisor<Tools> {
    Supervisor::start(events, config.limits.pause, move |life| {
        let (name, entry, config) = (name.clone(), entry.clone(), config.clone());
        async move {
            let (Ok(fault) | Err(fault)) = live(&name, &entry, &config, &life).await;
            fault
        }
    })
}

async fn live(name: &str, entry: &Value, config: &Config, life: &Life<Tools>) -> Result<Fault> {
    let entry = Arc::new(Entry::deserialize(entry).map_err(|_| Fault::bad_mcp_entry(name))?);
    let folder = entry.cwd.as_ref().map_or(config.home.clone(), |folder| config.home.join(folder));
    if !folder.is_dir() {
        return Err(
            Fault::bad_mcp_entry(name).because(format!("cwd: there is no folder {}", folder.display()))
        );
    }
    let mut command = process::command(&entry.command, &config.search_path, &folder)?;
    command.args(&entry.args).envs(&entry.env);
    let mark = life.tail().mark();
    let (mut child, stdin, stdout) = process::spawn(command, life.tail())?;

    let ended = CancellationToken::new();
    let _on_every_path = ended.drop_guard_ref();
    let talk = talk((stdout, stdin), name, &entry, config.limits.start, life, &ended);
    let fault = tokio::select! {
        Ok(fault) | Err(fault) = talk => fault,
        _ = child.wait() => Fault::mcp_stopped(name),
        () = life.end.cancelled() => Fault::mcp_stopped(name),
    };
    life.withdraw();
    timeout(FAREWELL, child.wait()).await.ok();
    let status = child.stop().await.map(|status| status.to_string()).unwrap_or_default();
    let evidence = [fault.detail.clone().unwrap_or(status), life.tail().last_words(mark)];
    Ok(fault.because(entry.redact(&evidence.join("\n"))))
}

/// Runs until the connection closes. Dropping it closes the server's input.
async fn talk(
    pipes: (ChildStdout, ChildStdin),
    name: &str,
    entry: &Arc<Entry>,
    patience: Duration,
    life: &Life<Tools>,
    ended: &CancellationToken,
) -> Result<Fault> {
    let changed = Arc::new(Notify::new());
    let lifecycle = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
    };
    let handshake = timeout(patience, Client(changed.clone()).serve_with_lifecycle(pipes, lifecycle));
    let service = handshake
        .await
        .map_err(|_| Fault::mcp_slow(name))?
        .map_err(|error| Fault::mcp_stopped(name).because(error))?;
    let connection = Arc::new(Connection {
        server: name.into(),
        entry: entry.clone(),
        peer: service.peer().clone(),
        stderr: life.tail().clone(),
        ended: ended.clone(),
    });
    let has_tools = connection.peer.peer_info().is_none_or(|server| server.capabilities.tools.is_some());
    let closed = service.waiting();
    tokio::pin!(closed);
    loop {
        let listed = match timeout(patience, connection.peer.list_all_tools()).await {
            Ok(Ok(listed)) => listed,
            _ if !has_tools => Vec::new(),
            Ok(Err(error)) => return Err(Fault::mcp_stopped(name).because(error)),
            Err(_) => return Err(Fault::mcp_slow(name)),
        };
        life.offer(
            listed.into_iter().map(|listed| Arc::new(tool::wrap(listed, connection.clone()))).collect(),
        );
        tokio::select! {
            () = changed.notified() => {}
            _ = &mut closed => return Ok(Fault::mcp_stopped(name)),
        }
    }
}

/// Holds what to notify when the server's tools change.
struct Client(Arc<Notify>);

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(
            ClientCapabilities::default(),
            Implementation::new("deskhand", env!("CARGO_PKG_VERSION")),
        )
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}
