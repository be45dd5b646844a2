//! One call of a server's tool, with the progress and the questions that come before its result.
//! Dropping it tells the server to stop.

use std::time::Duration;

use deskhand_protocol::{Code, Fault, Form, McpMessage};
use rmcp::ServiceError;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CallToolResult, CancelledNotificationParam, ClientRequest,
    ElicitResult, ElicitationAction, InputRequest, RequestId, ServerResult,
};
use rmcp::service::PeerRequestOptions;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::connection::{Connection, Heard, form};
use crate::tools::{Answer, Scope, excerpt};
use crate::{Result, now};

/// How often a server may answer that it needs more.
const ROUNDS: usize = 20;
/// The most of one message that is kept for the monitor.
const NOTED_BYTES: usize = 32 << 10;

pub struct Calling<'a> {
    connection: &'a Connection,
    scope: &'a Scope,
    /// Where the server's log stood at the start.
    mark: usize,
    under_way: Option<RequestId>,
    pub notices: Vec<Fault>,
}

impl<'a> Calling<'a> {
    pub fn new(connection: &'a Connection, scope: &'a Scope) -> Self {
        Self { connection, scope, mark: connection.stderr.mark(), under_way: None, notices: Vec::new() }
    }

    pub async fn call(&mut self, name: &str, arguments: Value) -> Result<CallToolResult> {
        let mut request = CallToolRequestParams::new(name.to_owned());
        request.arguments = arguments.as_object().cloned();
        for _ in 0..ROUNDS {
            let wanted = match self.send(request.clone()).await {
                Ok(ServerResult::InputRequiredResult(wanted)) => wanted,
                Ok(ServerResult::CallToolResult(result)) => return Ok(result),
                // A result may leave its content out.
                Ok(other) => {
                    let mut result = json!(other);
                    result.as_object_mut().map(|fields| fields.entry("content").or_insert(json!([])));
                    return serde_json::from_value(result)
                        .map_err(|error| Fault::tool_failed().because(error));
                }
                Err(error) => return Err(self.failure(error).await),
            };
            let mut answers = std::collections::BTreeMap::new();
            for (key, wish) in wanted.input_requests.unwrap_or_default() {
                let asked =
                    if let InputRequest::Elicitation(asked) = wish { form(asked.params) } else { None };
                let unfit = || Fault::tool_failed().because("It asked for something other than a form.");
                answers.insert(key, json!(self.ask(asked.ok_or_else(unfit)?).await));
            }
            if answers.is_empty() {
                sleep(Duration::from_millis(200)).await;
            }
            request.input_responses = Some(answers).filter(|answers| !answers.is_empty());
            request.request_state = wanted.request_state;
        }
        Err(Fault::tool_failed().because(format!("It still wanted more after {ROUNDS} rounds.")))
    }

    async fn send(
        &mut self,
        request: CallToolRequestParams,
    ) -> std::result::Result<ServerResult, ServiceError> {
        let Connection { peer, client, ended, .. } = self.connection;
        let mut heard = client.listen();
        let params = json!(request);
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(request));
        let handle = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
        let (id, token) = (handle.id.clone(), handle.progress_token.clone());
        self.note(true, &json!({"id": id, "method": "tools/call", "params": params}));
        self.under_way = Some(handle.id.clone());
        let attend = async {
            while let Some(heard) = heard.recv().await {
                match heard {
                    Heard::Asked(form, answer) => drop(answer.send(self.ask(form).await)),
                    Heard::Progress(news) if news.progress_token == token => match news.total {
                        // A share of one has no parts to count.
                        Some(total) if total <= 1.0 => {
                            self.scope.progress((news.progress / total * 100.0) as usize, 100)
                        }
                        total => {
                            self.scope.progress(news.progress as usize, total.unwrap_or_default() as usize)
                        }
                    },
                    Heard::Progress(_) => {}
                }
            }
        };
        let outcome = tokio::select! {
            outcome = handle.await_response() => outcome,
            _ = ended.run_until_cancelled(attend) => Err(ServiceError::TransportClosed),
        };
        self.under_way = None;
        match &outcome {
            Ok(result) => self.note(false, &json!({"id": id, "result": result})),
            Err(ServiceError::McpError(error)) => self.note(false, &json!({"id": id, "error": error})),
            Err(_) => {}
        }
        outcome
    }

    fn note(&self, sent: bool, message: &Value) {
        let mut text = self.connection.entry.hidden.redact(&message.to_string());
        if text.len() > NOTED_BYTES {
            text.replace_range(text.floor_char_boundary(NOTED_BYTES).., "…");
        }
        self.scope.evidence.lock().messages.push(McpMessage { sent, at: now(), text });
    }

    async fn ask(&mut self, form: Form) -> ElicitResult {
        let unanswered = Fault::form_unanswered(excerpt(&form.message));
        match self.scope.ask(form).await {
            Answer::Given(values) => ElicitResult::new(ElicitationAction::Accept).with_content(values),
            Answer::Declined => ElicitResult::new(ElicitationAction::Decline),
            Answer::Missing => {
                self.scope.log.push(format!("[{unanswered}]\n").as_bytes());
                self.notices.push(unanswered);
                ElicitResult::new(ElicitationAction::Cancel)
            }
        }
    }

    async fn failure(&self, error: ServiceError) -> Fault {
        let Connection { entry, stderr, ended, .. } = self.connection;
        let fault = self.connection.fault(error);
        if fault.code != Code::McpStopped {
            return fault;
        }
        timeout(Duration::from_secs(3), ended.cancelled()).await.ok();
        fault.because(entry.hidden.redact(&stderr.last_words(self.mark)))
    }
}

impl Drop for Calling<'_> {
    fn drop(&mut self) {
        let Connection { entry, stderr, peer, .. } = self.connection;
        self.scope.log.push(entry.hidden.redact(&stderr.since(self.mark)).as_bytes());
        if let Some(id) = self.under_way.take() {
            let (peer, notice) = (peer.clone(), CancelledNotificationParam::new(Some(id), None));
            self.scope
                .core
                .tasks
                .spawn(timeout(Duration::from_secs(1), async move { peer.notify_cancelled(notice).await }));
        }
    }
}
