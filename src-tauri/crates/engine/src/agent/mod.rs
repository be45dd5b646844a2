//! The agent: starts turns, stops them, and sees that each finishes exactly once.

mod briefing;
mod caller;
mod context;
mod digest;
mod free;
mod guided;
mod help;
mod honesty;
mod reply;
mod routine;
mod skilled;
mod turn;
mod warm;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

pub use caller::{Caller, Relay};
pub use context::Context;
use deskhand_protocol::{Code, Event, Fault, Turn, TurnStatus};
use futures_util::FutureExt;
use parking_lot::Mutex;
pub use reply::aside;
pub use reply::{Asking, Written};
use tokio_util::sync::CancellationToken;
pub use warm::{Warmth, warm};

use crate::engine::Core;
use crate::{Result, now};

/// The chats in which this process runs a turn, each with the means to stop it.
#[derive(Default)]
pub struct Running(Mutex<HashMap<String, CancellationToken>>);

impl Running {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    pub fn stop(&self, session_id: &str) {
        self.0.lock().get(session_id).inspect(|cancel| cancel.cancel());
    }
}

/// Stores the user's message, and answers it in the background.
pub async fn send(
    core: &Arc<Core>,
    session_id: Option<String>,
    text: &str,
    attachments: Vec<String>,
    replaces: Option<i64>,
) -> Result<Turn> {
    start(core, session_id, text, attachments, replaces, None).await
}

/// As `send`, for the user or for another program.
pub async fn start(
    core: &Arc<Core>,
    session_id: Option<String>,
    text: &str,
    attachments: Vec<String>,
    replaces: Option<i64>,
    caller: Option<Caller>,
) -> Result<Turn> {
    if text.trim().is_empty() {
        return Err(Fault::empty_message());
    }
    let attachments = core.admit_attachments(attachments).await?;
    let is_new = session_id.is_none();
    let session_id = session_id.unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string()[..16].into());
    let cancel = core.closing.child_token();
    match core.running.0.lock().entry(session_id.clone()) {
        std::collections::hash_map::Entry::Occupied(_) => return Err(Fault::chat_busy()),
        std::collections::hash_map::Entry::Vacant(place) => drop(place.insert(cancel.clone())),
    }
    let started = core.store.start_turn(&session_id, is_new, text, &attachments, replaces).await;
    let (session, turn, message) =
        started.inspect_err(|_| drop(core.running.0.lock().remove(&session_id)))?;
    core.events.emit(Event::SessionChanged { session });
    core.events.emit(Event::TurnStarted { turn: turn.clone(), message: message.clone(), replaces });

    let mut run = turn::Run {
        core: core.clone(),
        turn: turn.clone(),
        cancel,
        is_second_try: replaces.is_some(),
        last_table: None,
    };
    core.tasks.spawn(async move {
        let outcome = AssertUnwindSafe(caller::steps(&mut run, message, caller)).catch_unwind().await;
        finish(&run.core, run.turn, outcome.unwrap_or_else(|_| Err(Fault::internal()))).await;
    });
    Ok(turn)
}

async fn finish(core: &Core, mut turn: Turn, outcome: Result<()>) {
    (turn.status, turn.error) = match outcome {
        Ok(()) => (TurnStatus::Done, None),
        Err(_) if core.closing.is_cancelled() => (TurnStatus::Interrupted, Some(Fault::interrupted())),
        Err(fault) if fault.code == Code::Cancelled => (TurnStatus::Cancelled, None),
        Err(fault) => (TurnStatus::Failed, Some(fault)),
    };
    turn.finished_at = Some(now());
    if let Err(fault) = core.store.save_turn(&turn).await {
        (turn.status, turn.error) = (TurnStatus::Failed, turn.error.or(Some(fault)));
    }
    tracing::info!(turn = turn.id, status = ?turn.status, code = ?turn.error.as_ref().map(|fault| fault.code), "a turn ended");
    // Under one lock, so that the chat is free when the event arrives, and not before.
    let mut running = core.running.0.lock();
    running.remove(&turn.session_id);
    core.events.emit(Event::TurnFinished { turn });
}
