//! Takes a request through the queue and its turn.
//!
//! The request is itself run as a call, so that the monitor shows it waiting, running and ending.

use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::{
    CallStatus, Code, Event, Fault, Phase, Provider, Text, ToolCall, Turn, TurnStatus, text,
};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::handed;
use super::routes::Shared;
use super::wanted::Wanted;
use crate::agent::{self, Caller};
use crate::engine::Core;
use crate::model::Call;
use crate::tools::{Action, Output, Runner, Scope, Step, Tool, Toolbox, excerpt};
use crate::{Result, calls};

const NAME: &str = "chat_completions";

pub enum Update {
    /// The reply so far, as far as it is sure to be words and no call.
    Words(String),
    /// Nothing follows this.
    Ended(Result<Box<Answer>>),
}

pub struct Answer {
    pub model: Option<String>,
    pub content: String,
    /// For the caller to run.
    pub calls: Vec<ToolCall>,
    pub at_limit: bool,
    pub notices: Vec<Fault>,
    pub prompt_tokens: u64,
    pub reply_tokens: u64,
}

/// Dropping the guard stops the work, whether it still waits or has begun.
pub fn start(shared: Shared, session_id: String, wanted: Wanted) -> (UnboundedReceiver<Update>, DropGuard) {
    let (updates, receiver) = mpsc::unbounded_channel();
    let (core, cancel) = (shared.core.clone(), shared.stop.child_token());
    let guard = cancel.clone().drop_guard();
    let arguments = json!({"request": wanted.request, "session_id": session_id});
    let job = Job { core: core.clone(), session_id, cancel: cancel.clone(), updates: updates.clone() };
    let action = Box::new(Queued { shared, waiting: Mutex::new(Some((job, wanted))) });
    // A turn keeps its own limits.
    let tool = Tool {
        action,
        time_limit: Some(Duration::from_secs(24 * 3600)),
        ..handed::tool(NAME, "", json!({}))
    };
    core.tasks.clone().spawn(async move {
        let toolbox = Toolbox { tools: vec![Arc::new(tool)], disabled: Default::default() };
        let runner = Runner {
            core: &core,
            toolbox: &toolbox,
            origin: None,
            room: usize::MAX,
            opening: None,
            cancel: &cancel,
        };
        let finished = runner.run(vec![Call { name: NAME.into(), arguments }]).await;
        if let Some(fault) = finished.map_or_else(Some, |mut finished| finished.pop()?.call.error) {
            updates.send(Update::Ended(Err(fault))).ok();
        }
    });
    (receiver, guard)
}

struct Queued {
    shared: Shared,
    waiting: Mutex<Option<(Job, Wanted)>>,
}

impl Action for Queued {
    fn label(&self, arguments: &Value) -> Text {
        let request = excerpt(arguments["request"].as_str().unwrap_or_default());
        text!("Answering another program: {request}", "回答其他程序：{request}")
    }

    fn prepare<'a>(&'a self, _: Value, _: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        async {
            let place = self.shared.queue.clone().acquire_owned().await.map_err(|_| Fault::cancelled())?;
            let (job, wanted) = self.waiting.lock().take().ok_or_else(Fault::internal)?;
            // A task of its own, so that a stopped request keeps its place until its turn has ended.
            let work = async {
                let work = self.shared.core.tasks.spawn(job.run(wanted).inspect(move |_| drop(place)));
                work.await.map_err(|_| Fault::internal())?
            };
            Ok(Step::run(None, work.boxed()))
        }
        .boxed()
    }
}

struct Job {
    core: Arc<Core>,
    session_id: String,
    cancel: CancellationToken,
    updates: UnboundedSender<Update>,
}

impl Job {
    async fn run(self, wanted: Wanted) -> Result<Output> {
        let turn = self.turn(wanted).await?;
        if turn.status != TurnStatus::Done {
            return Err(turn.error.unwrap_or_else(Fault::cancelled));
        }
        let answer = self.answer(turn).await?;
        let (count, tokens) = (answer.calls.len(), answer.prompt_tokens + answer.reply_tokens);
        let summary =
            text!("{count} call(s) handed over, {tokens} tokens", "转交 {count} 个调用，{tokens} 个词元");
        let output = Output::new(&answer.content, summary);
        self.updates.send(Update::Ended(Ok(Box::new(answer)))).ok();
        Ok(output)
    }

    async fn turn(&self, Wanted { request, earlier, caller, .. }: Wanted) -> Result<Turn> {
        let Self { core, session_id, cancel, updates } = self;
        // The answer of a whole turn is checked at its end, and what was streamed cannot be taken back.
        let sure: fn(&str) -> &str = match &caller {
            Caller::Turn { .. } | Caller::Rerun(_) => |_| "",
            Caller::Step(relay) if relay.toolbox.tools.is_empty() => str::trim_end,
            Caller::Step(_) => calls::before_any_call,
        };
        core.store.import_session(session_id, &request, &earlier).await?;
        let mut events = core.events.subscribe();
        let started =
            agent::start(core, Some(session_id.clone()), &request, Vec::new(), None, Some(caller)).await?;
        let (mut words, mut is_stopping) = (String::new(), false);
        loop {
            let event = tokio::select! {
                event = events.recv() => event.ok_or_else(Fault::internal)?,
                () = cancel.cancelled(), if !is_stopping => {
                    core.running.stop(session_id);
                    is_stopping = true;
                    continue;
                }
            };
            match event {
                Event::Delta { turn_id, content, .. } if turn_id == started.id => {
                    words += &content;
                    updates.send(Update::Words(sure(&words).into())).ok();
                }
                Event::Phase { turn_id, phase: Phase::Retrying, .. } if turn_id == started.id => {
                    words.clear()
                }
                Event::TurnFinished { turn } if turn.id == started.id => return Ok(turn),
                _ => {}
            }
        }
    }

    async fn answer(&self, turn: Turn) -> Result<Answer> {
        let mut trace = self.core.store.trace(&self.session_id).await?;
        trace.messages.retain(|message| message.turn_id == turn.id);
        trace.model_requests.retain(|request| request.turn_id == Some(turn.id));
        trace.tool_calls.retain(|call| {
            (call.turn_id, call.status, &call.provider)
                == (Some(turn.id), CallStatus::Done, &Some(Provider::Caller))
        });
        let usage = trace.model_requests.iter().map(|request| &request.usage);
        Ok(Answer {
            model: trace.model_requests.first().map(|request| request.model.clone()),
            content: trace.messages.pop().map(|message| message.content).unwrap_or_default(),
            calls: trace.tool_calls,
            at_limit: turn.notices.iter().any(|notice| notice.code == Code::ReplyCut),
            notices: turn.notices,
            prompt_tokens: usage.clone().filter_map(|usage| usage.prompt_tokens).sum(),
            reply_tokens: usage.filter_map(|usage| usage.reply_tokens).sum(),
        })
    }
}
