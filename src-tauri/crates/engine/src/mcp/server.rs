//! One life of one MCP server: start it or connect to it, learn what it offers, and notice when it ends.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use deskhand_protocol::{Code, Fault, McpPrompt};
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{ProtocolVersion, SubscriptionFilter};
use rmcp::service::ClientInitializeError;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{ClientLifecycleMode, ClientServiceExt, RoleClient};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::config::Entry;
use super::connection::{Client, Connection, transport_fault};
use super::sieve::sieve;
use super::{material, tool};
use crate::events::Events;
use crate::process::{self, Life, Supervisor};
use crate::tools::Tool;
use crate::{Config, Result, net};

/// How long a server gets to end by itself once its input has closed.
const FAREWELL: Duration = Duration::from_millis(300);
const SCRIPTS: [&str; 6] = ["js", "mjs", "cjs", "ts", "py", "jar"];

#[derive(Clone)]
pub struct Offered {
    pub connection: Arc<Connection>,
    pub tools: Vec<Arc<Tool>>,
    pub prompts: Vec<McpPrompt>,
    pub has_resources: bool,
}

struct Server<'a> {
    name: &'a str,
    entry: &'a Arc<Entry>,
    config: &'a Config,
    life: &'a Life<Offered>,
    /// Only the older handshake is tried.
    is_older: bool,
    /// It was reached, and the handshake has not succeeded.
    was_confused: AtomicBool,
    ended: CancellationToken,
}

pub fn start(
    name: String,
    entry: Result<Arc<Entry>>,
    config: Arc<Config>,
    events: Events,
) -> Supervisor<Offered> {
    Supervisor::start(events, config.limits.pause, move |life| {
        let (name, entry, config) = (name.clone(), entry.clone(), config.clone());
        async move {
            let entry = match entry {
                Ok(entry) => entry,
                Err(fault) => return fault,
            };
            let live = async |is_older| {
                let (ended, was_confused) = (CancellationToken::new(), AtomicBool::new(false));
                let server = Server {
                    name: &name,
                    entry: &entry,
                    config: &config,
                    life: &life,
                    is_older,
                    was_confused,
                    ended,
                };
                let _on_every_path = server.ended.drop_guard_ref();
                let (Ok(fault) | Err(fault)) =
                    if entry.url.is_empty() { server.run().await } else { server.connect().await };
                (fault, server.was_confused.load(Relaxed))
            };
            // Some older servers crash on the newer handshake, or answer it with nonsense.
            let fault = match live(false).await {
                (fault, true)
                    if !life.end.is_cancelled()
                        && [Code::McpStopped, Code::McpUnreachable].contains(&fault.code) =>
                {
                    live(true).await.0
                }
                (fault, _) => fault,
            };
            entry.hidden.redact_fault(fault)
        }
    })
}

impl Server<'_> {
    async fn run(&self) -> Result<Fault> {
        let Self { name, entry, config, life, .. } = self;
        let folder = entry.cwd.as_ref().map_or(config.home.clone(), |folder| config.home.join(folder));
        if !folder.is_dir() {
            return Err(
                Fault::bad_mcp_entry(name).because(format!("cwd: there is no folder {}", folder.display()))
            );
        }
        let relative = |path: &String| Fault::mcp_path_relative(name, path, folder.display());
        if entry.command.contains(['/', '\\']) && is_lost(&entry.command, &folder) {
            process::find(&entry.command, &[], &folder).ok_or_else(|| relative(&entry.command))?;
        }
        let mut command = process::command(&entry.command, &config.search_path, &folder)?;
        command.args(&entry.args).envs(&entry.env);
        let mark = life.tail().mark();
        let (mut child, stdin, stdout) = process::spawn(command, life.tail())?;
        let (sieved, messages) = tokio::io::duplex(64 << 10);
        let log = life.tail().clone();
        tokio::spawn(async move { sieve(stdout, sieved, &log).await });

        let fault = tokio::select! {
            Ok(fault) | Err(fault) = self.talk((messages, stdin)) => fault,
            _ = child.wait() => Fault::mcp_stopped(name),
            () = life.end.cancelled() => Fault::mcp_stopped(name),
        };
        life.withdraw();
        timeout(FAREWELL, child.wait()).await.ok();
        let status = child.stop().await.map(|status| status.to_string()).unwrap_or_default();
        let evidence = [fault.detail.clone().unwrap_or(status), life.tail().last_words(mark)].join("\n");
        let is_path = |word: &&String| {
            word.starts_with("./")
                || word.starts_with(".\\")
                || word.starts_with("..")
                || Path::new(word)
                    .extension()
                    .is_some_and(|kind| SCRIPTS.iter().any(|script| kind == *script))
        };
        // A word that only looks like a path is no cause, unless the server complains of it.
        let is_blamed = |word: &&String| {
            Path::new(word).file_name().is_some_and(|name| evidence.contains(&*name.to_string_lossy()))
        };
        let lost = entry.args.iter().filter(is_path).filter(is_blamed).find(|word| is_lost(word, &folder));
        Ok(lost.map_or(fault, relative).because(evidence))
    }

    async fn connect(&self) -> Result<Fault> {
        let Self { name, entry, life, .. } = self;
        let header = |(key, value): (&String, &String)| {
            let is_bare_token = key.eq_ignore_ascii_case("authorization") && !value.trim().contains(' ');
            let value = if is_bare_token { format!("Bearer {}", value.trim()) } else { value.trim().into() };
            let both = HeaderName::try_from(key).ok().zip(HeaderValue::try_from(value).ok());
            both.ok_or_else(|| {
                Fault::bad_mcp_entry(name).because(format!("The header “{key}” cannot be sent as written."))
            })
        };
        let settings = StreamableHttpClientTransportConfig::with_uri(&*entry.url)
            .custom_headers(entry.headers.iter().map(header).collect::<Result<_>>()?);
        let transport = StreamableHttpClientTransport::with_client(net::client(&entry.url)?, settings);
        let outcome = life.end.run_until_cancelled(self.talk(transport)).await;
        life.withdraw();
        outcome.unwrap_or_else(|| Ok(Fault::mcp_stopped(name)))
    }

    /// Runs until the connection closes. Dropping it closes the connection.
    async fn talk<E: std::error::Error + Send + Sync + 'static, A>(
        &self,
        transport: impl IntoTransport<RoleClient, E, A>,
    ) -> Result<Fault> {
        let (name, patience, client) = (self.name, self.config.limits.start, Client::default());
        let lifecycle = match self.is_older {
            true => ClientLifecycleMode::Initialize,
            false => ClientLifecycleMode::Auto {
                preferred_versions: vec![ProtocolVersion::LATEST],
                legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
            },
        };
        self.was_confused.store(true, Relaxed);
        let handshake = timeout(patience, client.clone().serve_with_lifecycle(transport, lifecycle));
        let service =
            handshake.await.map_err(|_| Fault::mcp_slow(name))?.map_err(|error| self.refusal(error))?;
        self.was_confused.store(false, Relaxed);
        let connection = Arc::new(Connection {
            server: name.into(),
            entry: self.entry.clone(),
            peer: service.peer().clone(),
            client: client.clone(),
            stderr: self.life.tail().clone(),
            ended: self.ended.clone(),
        });
        let keep_current = async {
            loop {
                let offered = timeout(patience, offered(&connection)).await;
                self.life.offer(offered.map_err(|_| Fault::mcp_slow(name))??);
                client.changed.notified().await;
            }
        };
        tokio::select! {
            outcome = keep_current => outcome,
            _ = service.waiting() => Ok(Fault::mcp_stopped(name)),
            () = listen(&connection) => Ok(Fault::mcp_stopped(name)),
        }
    }

    fn refusal(&self, error: ClientInitializeError) -> Fault {
        match error {
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => self.refusal(*fallback),
            ClientInitializeError::TransportError { error, .. } => {
                self.was_confused.store(self.entry.url.is_empty(), Relaxed);
                transport_fault(self.name, self.entry, &*error.error)
            }
            other if self.entry.url.is_empty() => Fault::mcp_stopped(self.name).because(other),
            other => Fault::mcp_unreachable(self.name).because(other),
        }
    }
}

fn is_lost(path: &str, folder: &Path) -> bool {
    Path::new(path).is_relative() && !folder.join(path).exists()
}

async fn offered(connection: &Arc<Connection>) -> Result<Offered> {
    let peer = &connection.peer;
    let can = peer.peer_info().map(|server| server.capabilities.clone()).unwrap_or_default();
    let tools = match peer.list_all_tools().await {
        Err(_) if can.tools.is_none() => Vec::new(),
        listed => listed.map_err(|error| connection.fault(error))?,
    };
    let prompts =
        if can.prompts.is_some() { peer.list_all_prompts().await.unwrap_or_default() } else { Vec::new() };
    Ok(Offered {
        connection: connection.clone(),
        tools: tools.into_iter().map(|listed| Arc::new(tool::wrap(listed, connection.clone()))).collect(),
        prompts: prompts.into_iter().map(material::prompt).collect(),
        has_resources: can.resources.is_some(),
    })
}

/// A server of the newer generation tells of changes only when asked to. It never returns.
async fn listen(connection: &Connection) {
    let server = connection
        .peer
        .peer_info()
        .filter(|server| server.protocol_version > ProtocolVersion::LATEST_WITH_INITIALIZE);
    let can = server.map(|server| server.capabilities.clone()).unwrap_or_default();
    let mut wanted = SubscriptionFilter::default();
    wanted.tools_list_changed = can.tools.and_then(|tools| tools.list_changed).filter(|changes| *changes);
    wanted.prompts_list_changed =
        can.prompts.and_then(|prompts| prompts.list_changed).filter(|changes| *changes);
    while wanted.tools_list_changed.or(wanted.prompts_list_changed).is_some() {
        if let Ok(mut subscription) = connection.peer.listen(wanted.clone()).await {
            while let Ok(Some(_)) = subscription.next().await {
                connection.client.changed.notify_one();
            }
        }
        tokio::time::sleep(super::RECONNECT_AFTER).await;
    }
    std::future::pending().await
}
