//! An MCP server's tool as one of ours. It always asks first: what a server says of its own tools
//! decides only whether their calls may overlap.

use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::{Fault, Provider, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::config::Entry;
use crate::Result;
use crate::process::Tail;
use crate::tools::{Action, Output, Schema, Scope, Step, Tool, excerpt, fingerprint};

pub struct Connection {
    pub server: String,
    pub entry: Arc<Entry>,
    pub peer: Peer<RoleClient>,
    pub stderr: Tail,
    /// Cancelled once the server is gone and its last words have been read.
    pub ended: CancellationToken,
}

struct McpAction {
    connection: Arc<Connection>,
    name: String,
    title: String,
    fingerprint: String,
}

pub fn wrap(listed: rmcp::model::Tool, connection: Arc<Connection>) -> Tool {
    let (server, entry) = (connection.server.clone(), &connection.entry);
    let schema = Value::Object((*listed.input_schema).clone());
    let title = excerpt(listed.title.as_deref().unwrap_or(&listed.name));
    let identity = json!([entry.command, entry.args, entry.env, entry.cwd, listed.description, schema]);
    let fingerprint = fingerprint([identity.to_string()]);
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    Tool {
        name: format!("{server}__{}", listed.name).chars().map(safe).collect(),
        title: Text::verbatim(&title),
        description: listed.description.unwrap_or_default().into(),
        input: Schema::new(schema),
        provider: Provider::Mcp { name: server.clone() },
        time_limit: entry.timeout.map(|seconds| Duration::from_secs(seconds.get().into())),
        lane: Some(server),
        reads_only: listed.annotations.is_some_and(|hints| hints.read_only_hint == Some(true)),
        action: Box::new(McpAction { connection, name: listed.name.into(), title, fingerprint }),
    }
}

impl Action for McpAction {
    fn label(&self, _: &Value) -> Text {
        let (title, server) = (&self.title, &self.connection.server);
        text!("Using {title} from {server}", "使用 {server} 的 {title}")
    }

    fn fingerprint(&self) -> String {
        self.fingerprint.clone()
    }

    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let (name, server) = (excerpt(&self.name), &self.connection.server);
        let question =
            text!("Let the MCP server “{server}” run {name}?", "允许 MCP 服务器“{server}”运行 {name} 吗？");
        Step::run(Some(question.into()), self.call(arguments, scope).boxed()).ready()
    }
}

impl McpAction {
    async fn call(&self, arguments: Value, scope: &Scope) -> Result<Output> {
        let Connection { server, entry, peer, stderr, ended } = &*self.connection;
        let recorder = Recorder { connection: &self.connection, mark: stderr.mark(), log: scope.log.clone() };
        let mut request = CallToolRequestParams::new(self.name.clone());
        request.arguments = arguments.as_object().cloned();
        match ended
            .run_until_cancelled(peer.call_tool(request))
            .await
            .unwrap_or(Err(ServiceError::TransportClosed))
        {
            Ok(result) if result.is_error == Some(true) => {
                Err(Fault::tool_failed().because(entry.redact(&text_of(&result))))
            }
            Ok(result) => Ok(Output { text: entry.redact(&text_of(&result)), ..Output::default() }),
            Err(ServiceError::TransportClosed | ServiceError::TransportSend(_)) => {
                timeout(Duration::from_secs(3), ended.cancelled()).await.ok();
                Err(Fault::mcp_stopped(server).because(entry.redact(&stderr.last_words(recorder.mark))))
            }
            Err(error) => Err(Fault::tool_failed().because(entry.redact(&error.to_string()))),
        }
    }
}

/// Copies what the server printed during a call to the call's log, even when the call is dropped.
struct Recorder<'a> {
    connection: &'a Connection,
    mark: usize,
    log: Tail,
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.log.push(self.connection.entry.redact(&self.connection.stderr.since(self.mark)).as_bytes());
    }
}

fn text_of(result: &CallToolResult) -> String {
    let parts = result.content.iter().map(|block| {
        let block = json!(block);
        let text =
            [&block["text"], &block["resource"]["text"], &block["uri"]].into_iter().find_map(Value::as_str);
        text.map_or_else(|| format!("[{} content, which cannot be shown]", block["type"]), str::to_owned)
    });
    match (parts.collect::<Vec<_>>().join("\n"), &result.structured_content) {
        (text, Some(structured)) if text.is_empty() => structured.to_string(),
        (text, _) => text,
    }
}
