//! Our side of a connection to a server: what it sends unasked, and what its failures mean.

use std::sync::Arc;

use deskhand_protocol::{Fault, Form};
use parking_lot::Mutex;
use rmcp::model::{
    ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationCapability,
    FormElicitationCapability, Implementation, ProgressNotificationParam, ProtocolVersion,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, Peer, RoleClient, ServiceError};
use serde_json::json;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::config::Entry;
use crate::net;
use crate::process::Tail;

pub struct Connection {
    pub server: String,
    pub entry: Arc<Entry>,
    pub peer: Peer<RoleClient>,
    pub client: Client,
    pub stderr: Tail,
    /// Cancelled once the server is gone and its last words have been read.
    pub ended: CancellationToken,
}

#[derive(Clone, Default)]
pub struct Client {
    /// Notified when the server's tools or prompts change.
    pub changed: Arc<Notify>,
    /// The calls under way, the latest last.
    calls: Arc<Mutex<Vec<mpsc::Sender<Heard>>>>,
}

pub enum Heard {
    Progress(ProgressNotificationParam),
    Asked(Form, oneshot::Sender<ElicitResult>),
}

impl Connection {
    pub fn fault(&self, error: ServiceError) -> Fault {
        self.entry.hidden.redact_fault(match error {
            ServiceError::TransportSend(error) => transport_fault(&self.server, &self.entry, &*error.error),
            ServiceError::TransportClosed if self.entry.url.is_empty() => Fault::mcp_stopped(&self.server),
            ServiceError::TransportClosed => Fault::mcp_unreachable(&self.server),
            ServiceError::ResponseTooLarge { .. } => Fault::mcp_flooded(&self.server),
            ServiceError::McpError(error) => Fault::tool_failed().because(error.message),
            other => Fault::tool_failed().because(other),
        })
    }
}

pub fn transport_fault(name: &str, entry: &Entry, error: &(dyn std::error::Error + 'static)) -> Fault {
    use rmcp::transport::streamable_http_client::StreamableHttpError as Http;
    let (fault, causes) = match error.downcast_ref::<Http<reqwest::Error>>() {
        None => return Fault::mcp_stopped(name).because(error),
        Some(Http::Client(error)) => (Fault::mcp_unreachable(name), net::causes(error)),
        Some(Http::AuthRequired(_) | Http::InsufficientScope(_)) => {
            (Fault::mcp_refused(name), error.to_string())
        }
        Some(Http::UnexpectedServerResponse(reply))
            if reply.starts_with("HTTP 401") || reply.starts_with("HTTP 403") =>
        {
            (Fault::mcp_refused(name), error.to_string())
        }
        Some(Http::ResponseBodyTooLarge { .. }) => (Fault::mcp_flooded(name), String::new()),
        Some(other) => (Fault::mcp_unreachable(name), other.to_string()),
    };
    let causes = causes.replace(&entry.url, &entry.place());
    if causes.contains("certificate") { Fault::server_untrusted(entry.place()) } else { fault }
        .because(causes)
}

/// Nothing for a request to open a web page, which we do not offer to do.
pub fn form(request: ElicitRequestParams) -> Option<Form> {
    match request {
        ElicitRequestParams::FormElicitationParams { message, requested_schema, .. } => {
            Some(Form { message, schema: json!(requested_schema) })
        }
        _ => None,
    }
}

impl Client {
    /// For a call that is about to be made.
    pub fn listen(&self) -> mpsc::Receiver<Heard> {
        let (sender, receiver) = mpsc::channel(16);
        let mut calls = self.calls.lock();
        calls.retain(|call| !call.is_closed());
        calls.push(sender);
        receiver
    }
}

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        let mut info =
            ClientConfig::new(Default::default(), Implementation::new("deskhand", env!("CARGO_PKG_VERSION")));
        info.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        info.capabilities.elicitation =
            Some(ElicitationCapability::new().with_form(FormElicitationCapability::new()));
        info
    }

    /// The older generation does not say which call a question belongs to.
    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let (sender, answer) = oneshot::channel();
        let latest = self.calls.lock().iter().rfind(|call| !call.is_closed()).cloned();
        match latest.zip(form(request)) {
            Some((call, form)) => drop(call.send(Heard::Asked(form, sender)).await),
            None => drop(sender),
        }
        Ok(answer.await.unwrap_or_else(|_| ElicitResult::new(ElicitationAction::Cancel)))
    }

    async fn on_progress(&self, progress: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        for call in self.calls.lock().iter() {
            call.try_send(Heard::Progress(progress.clone())).ok();
        }
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.changed.notify_one();
    }

    async fn on_prompt_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.changed.notify_one();
    }
}
