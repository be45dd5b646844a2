//! The agent: starts turns, stops them, and sees that each finishes exactly once.

mod briefing;
mod caller;
mod context;
mod digest;
mod exchanges;
mod free;
mod guided;
mod help;
mod honesty;
mod pictures;
mod reply;
mod rerun;
mod routine;
mod running;
mod skilled;
mod tiers;
mod turn;
mod warm;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

pub use caller::{Caller, Relay};
pub use context::Context;
use deskhand_protocol::{Code, Event, Fault, Turn, TurnStatus};
use futures_util::FutureExt;
pub use help::is_guided;
pub use honesty::is_correction;
pub use reply::aside;
pub use reply::{Asking, Written};
pub use rerun::{Rerun, rerun};
pub use running::Running;
pub use warm::{Warmth, warm};

use crate::engine::Core;
use crate::store::Detail;
use crate::{Result, monitor, now};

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
    let session_id = session_id.unwrap_or_else(new_session_id);
    let cancel = core.closing.child_token();
    let rerun = if let Some(Caller::Rerun(rerun)) = &caller { Some(rerun.clone()) } else { None };
    core.running.begin(&session_id, cancel.clone(), rerun)?;
    let started = core.store.start_turn(&session_id, is_new, text, &attachments, replaces).await;
    let (session, turn, message) = started.inspect_err(|_| core.running.end(&session_id, || {}))?;
    if !turn.is_rerun {
        core.events.emit(Event::SessionChanged { session });
    }
    core.events.emit(Event::TurnStarted { turn: turn.clone(), message: message.clone(), replaces });

    let mut run = turn::Run {
        core: core.clone(),
        turn: turn.clone(),
        cancel,
        is_second_try: replaces.is_some(),
        last_table: None,
    };
    // These futures are large, and unboxed they overflow the stack of a debug build.
    core.tasks.spawn(async move {
        let outcome = AssertUnwindSafe(caller::steps(&mut run, message, caller).boxed()).catch_unwind().await;
        finish(&run.core, run.turn, outcome.unwrap_or_else(|_| Err(Fault::internal()))).await;
    });
    Ok(turn)
}

fn new_session_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()[..16].into()
}

async fn finish(core: &Core, mut turn: Turn, outcome: Result<()>) {
    (turn.status, turn.error) = match outcome {
        Ok(()) => (TurnStatus::Done, None),
        Err(_) if core.closing.is_cancelled() => (TurnStatus::Interrupted, Some(Fault::interrupted())),
        Err(fault) if fault.code == Code::Cancelled => (TurnStatus::Cancelled, None),
        Err(fault) => (TurnStatus::Failed, Some(fault)),
    };
    turn.finished_at = Some(now());
    let records = core.store.records(turn.clone(), Detail::Abridged).await;
    if let Ok(records) = &records {
        (turn.diagnosis, turn.sent) = (monitor::diagnose(records), monitor::sent(records));
    }
    if let Err(fault) = core.store.save_turn(&turn).await {
        (turn.status, turn.error) = (TurnStatus::Failed, turn.error.or(Some(fault)));
    }
    tracing::info!(turn = turn.id, status = ?turn.status, code = ?turn.error.as_ref().map(|fault| fault.code), "a turn ended");
    core.running.end(&turn.session_id.clone(), || core.events.emit(Event::TurnFinished { turn }));
}
