//! Gets one reply from the model: streams it, records each attempt, and retries what may pass.

use std::time::Duration;

use deskhand_protocol::{Code, Event, Fault, ModelRequest, Phase, Repair, Turn, TurnStatus, Usage};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::context::Context;
use crate::engine::Core;
use crate::model::{Call, ChatModel, Entry, Piece, Prompt, Server, residence};
use crate::tools::Scope;
use crate::{Result, calls, now};

const RETRIES: u32 = 3;
/// No retry starts later than this after the first failure, so that giving up takes under five seconds.
const RETRY_WINDOW: Duration = Duration::from_secs(3);

#[derive(Default, Serialize)]
pub struct Written {
    pub content: String,
    pub thinking: String,
    pub calls: Vec<Call>,
    /// Before the server parsed it, where the server says.
    pub raw: String,
    pub at_limit: bool,
    /// It was ended where it began to repeat its calls.
    pub has_looped: bool,
    /// What was done to get valid calls out of it.
    pub repairs: Vec<Repair>,
    /// It began a call that could not be read.
    pub is_garbled: bool,
    /// Its record, if it has one.
    #[serde(skip)]
    pub request_id: i64,
    #[serde(skip)]
    pub odds: Vec<crate::model::odds::Token>,
    /// By our own clock where the server gives no times.
    #[serde(skip)]
    pub usage: Usage,
}

impl Written {
    pub fn is_silent(&self) -> bool {
        self.content.trim().is_empty() && self.calls.is_empty()
    }
}

/// Asks the model, for a turn or for a tool.
pub struct Asking<'a> {
    pub core: &'a Core,
    /// Where the requests are recorded.
    pub turn: Option<&'a Turn>,
    pub call_id: Option<i64>,
    /// Whether the user watches the reply being written.
    pub is_shown: bool,
    pub cancel: &'a CancellationToken,
    /// The user asked again, and would not want the very same answer.
    pub is_second_try: bool,
}

/// One reply to one text, for a tool, outside the chat.
pub async fn aside(
    scope: &Scope,
    model: &ChatModel,
    instructions: &str,
    text: &str,
    tokens: usize,
) -> Result<String> {
    let prompt = match &scope.opening {
        Some(opening) => super::guided::put_in_words(
            opening,
            vec![Entry::User(format!("Text:\n{text}\n\n{instructions}"))],
        ),
        None => Prompt {
            system: instructions.into(),
            entries: vec![Entry::User(text.into())],
            ..Prompt::default()
        },
    };
    let (written, outcome) = scope.asking().reply(&mut Context::aside(model.clone(), prompt, tokens)).await;
    outcome?;
    if written.is_silent() {
        Err(Fault::empty_reply())
    } else {
        Ok(written.content + if written.at_limit { "…" } else { "" })
    }
}

impl Asking<'_> {
    /// Gives whatever the last attempt wrote, beside how it ended.
    pub async fn reply(&self, context: &mut Context) -> (Written, Result<()>) {
        let (mut retries, mut window_end) = (0, None);
        loop {
            let mut written = Written::default();
            let prompt = match context.prompt() {
                Ok(prompt) => prompt,
                Err(fault) => return (written, Err(fault)),
            };
            let began = Instant::now();
            let outcome = Box::pin(self.attempt(context, &prompt, retries > 0, &mut written)).await;
            let may_retry = match outcome.as_ref().map_err(|fault| fault.code) {
                Err(Code::ContextOverflow) if written.raw.is_empty() && context.squeeze(&prompt) => continue,
                Err(Code::StreamCut | Code::ServerError) => true,
                // An address that swallows connections would take as long again.
                Err(Code::ServerUnreachable) => {
                    began.elapsed() < Duration::from_secs(1) || self.core.servers.is_own()
                }
                _ => false,
            };
            let pause = self.core.config.limits.pause * 2u32.pow(retries);
            let is_in_time = may_retry
                && Instant::now() + pause < *window_end.get_or_insert(Instant::now() + RETRY_WINDOW);
            if !is_in_time || retries == RETRIES {
                written.calls.retain(|_| outcome.is_ok());
                return (written, outcome);
            }
            retries += 1;
            self.phase(Phase::Retrying);
            self.cancel.run_until_cancelled(sleep(pause)).await;
        }
    }

    async fn attempt(
        &self,
        context: &Context,
        prompt: &Prompt,
        is_retry: bool,
        written: &mut Written,
    ) -> Result<()> {
        let (core, servers) = (&self.core, &self.core.servers);
        let queued_at = now();
        let other = self.unless_stopped(servers.other_server(&context.model)).await?;
        let _seat = match servers.seat().filter(|_| other.is_none()) {
            seat if seat.is_some() || other.is_some() || !servers.is_own() => seat,
            _ => {
                self.phase(Phase::Waiting);
                Some(self.unless_stopped(servers.wait_for_seat()).await?)
            }
        };
        // After a restart, our Ollama is at another address.
        let server = match other.clone() {
            Some(other) => other,
            None => self.unless_stopped(servers.server()).await?,
        };
        let body = |prompt| {
            server.body(&context.model, prompt, context.reply_tokens(prompt), is_retry || self.is_second_try)
        };
        // The record notes a picture, and does not hold it.
        let pictures =
            prompt.pictures.iter().map(|png| format!("(a picture of {} KB)", png.len() * 3 / 4096));
        let noted = Prompt { pictures: pictures.collect(), ..prompt.clone() };
        if other.is_none() {
            core.warmth.note(&context.model, prompt);
        }
        let mut request = ModelRequest {
            id: 0,
            turn_id: self.turn.map(|turn| turn.id),
            call_id: self.call_id,
            server: server.address().into(),
            is_stronger: context.model.is_stronger,
            model: context.model.name.clone(),
            body: body(&noted),
            status: TurnStatus::Running,
            reply: None,
            error: None,
            usage: Default::default(),
            filling: context.filling(),
            queued_at,
            started_at: now(),
            loaded_at: None,
            first_token_at: None,
            finished_at: None,
        };
        if self.turn.is_some() || self.call_id.is_some() {
            core.store.add_request(&mut request).await?;
            written.request_id = request.id;
        }

        let outcome =
            self.unless_stopped(self.stream(&server, context, &body(prompt), &mut request, written)).await;
        request.error = outcome.clone().err();
        request.status = match request.error.as_ref().map(|fault| fault.code) {
            None => TurnStatus::Done,
            Some(Code::Cancelled) => TurnStatus::Cancelled,
            Some(_) => TurnStatus::Failed,
        };
        // A runner that hangs would hold up every later request too.
        if server.is_own && request.error.as_ref().is_some_and(|fault| fault.code == Code::Stalled) {
            servers.restart();
        }
        (request.reply, request.finished_at) = (Some(json!(written)), Some(now()));
        core.store.save_request(&request).await?;
        if other.is_some() { outcome } else { servers.observe(outcome) }
    }

    async fn stream(
        &self,
        server: &Server,
        context: &Context,
        body: &Value,
        request: &mut ModelRequest,
        written: &mut Written,
    ) -> Result<()> {
        if server.must_load(&context.model).await {
            self.phase(Phase::Loading);
            residence::make_room(self.core, server, &context.model, request.turn_id, self.call_id).await.ok();
            server.load(body).await;
            request.loaded_at = Some(now());
            self.core.store.save_request(request).await?;
        }
        let mut phase = Phase::Reading;
        self.phase(phase);
        let mut reply = server.chat(body).await?;
        let stall = self.core.config.limits.stall;
        loop {
            let piece = match request.first_token_at {
                None => reply.next().await?,
                Some(_) => {
                    timeout(stall, reply.next()).await.map_err(|_| Fault::stalled(stall.as_secs_f32()))??
                }
            };
            request.first_token_at.get_or_insert_with(now);
            let next_phase = match piece {
                Piece::Thinking(_) => Phase::Thinking,
                Piece::Raw(_) | Piece::Odds(_) | Piece::End { .. } if phase != Phase::Reading => phase,
                Piece::Raw(_) | Piece::Odds(_) | Piece::End { .. } | Piece::Content(_) | Piece::Call(_) => {
                    Phase::Writing
                }
            };
            if std::mem::replace(&mut phase, next_phase) != next_phase {
                self.phase(phase);
            }
            match piece {
                Piece::Content(text) if context.spells_tools() => {
                    let shown = calls::in_prose(&written.content).len();
                    written.content += &text;
                    let more = &calls::in_prose(&written.content)[shown..];
                    if !more.is_empty() {
                        self.delta(more.into(), String::new());
                    }
                }
                Piece::Content(text) => self.append(written, text, String::new()),
                Piece::Thinking(text) => self.append(written, String::new(), text),
                Piece::Raw(text) => written.raw += &text,
                Piece::Odds(tokens) => written.odds.extend(tokens),
                Piece::Call(call) if calls::is_looping(written, &call) => {
                    written.has_looped = true;
                    return Ok(());
                }
                Piece::Call(call) => written.calls.push(call),
                Piece::End { at_limit, usage } => {
                    let first = request.first_token_at.unwrap_or_else(now);
                    let reading = first - request.loaded_at.unwrap_or(request.started_at);
                    let read_ms = usage.read_ms.or(reading.try_into().ok());
                    let write_ms = usage.write_ms.or((now() - first).try_into().ok());
                    written.usage = Usage { read_ms, write_ms, ..usage };
                    (written.at_limit, request.usage) = (at_limit, usage);
                    return Ok(());
                }
            }
        }
    }

    fn append(&self, written: &mut Written, content: String, thinking: String) {
        written.content += &content;
        written.thinking += &thinking;
        self.delta(content, thinking);
    }

    fn delta(&self, content: String, thinking: String) {
        self.show(|session_id, turn_id| Event::Delta { session_id, turn_id, content, thinking });
    }

    pub fn phase(&self, phase: Phase) {
        self.turn.inspect(|turn| self.core.running.enter(&turn.session_id, phase));
        self.show(|session_id, turn_id| Event::Phase { session_id, turn_id, phase, since: now() });
    }

    fn show(&self, event: impl FnOnce(String, i64) -> Event) {
        if let Some(turn) = self.turn.filter(|_| self.is_shown) {
            self.core.events.emit(event(turn.session_id.clone(), turn.id));
        }
    }

    pub async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(Fault::cancelled()))
    }
}
