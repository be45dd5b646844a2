//! Calls in a replay, which changes nothing. One that was made before gives what it gave then. Of the
//! others, only built-in tools that read are run.

use deskhand_protocol::{CallStatus, Code, Fault, Saved, ToolCall};
use parking_lot::Mutex;

use super::{Output, Scope, Work};
use crate::{Result, skills};

/// The calls of the original turn, each with whether it has been used.
pub struct Recording(Mutex<Vec<(ToolCall, bool)>>);

impl Recording {
    pub fn new(calls: Vec<ToolCall>) -> Self {
        // A skill is read as it is now, or a check could not try a changed one.
        let is_recorded = |call: &ToolCall| {
            ![CallStatus::Cancelled, CallStatus::Interrupted].contains(&call.status)
                && call.provider.is_some()
                && call.name != skills::TOOL
                && call.error.as_ref().is_none_or(|fault| fault.code != Code::ToolOff)
        };
        Self(Mutex::new(calls.into_iter().filter(is_recorded).map(|call| (call, false)).collect()))
    }

    /// Equal calls get their results in order, and the last of them from then on.
    pub(super) fn take(&self, wanted: &ToolCall) -> Option<ToolCall> {
        let mut calls = self.0.lock();
        let equal = calls
            .iter_mut()
            .filter(|(call, _)| call.name == wanted.name && call.arguments == wanted.arguments);
        let (call, is_used) = equal.reduce(|chosen, next| if chosen.1 { next } else { chosen })?;
        *is_used = true;
        Some(call.clone())
    }
}

pub(super) async fn repeat(earlier: ToolCall, call: &mut ToolCall, scope: &Scope) -> Result<Output> {
    let store = &scope.core.store;
    call.fallback = Some(Fault::replayed());
    if let Some(fault) = earlier.error {
        return Err(fault);
    }
    if let Ok((query, version)) = store.query(earlier.id).await {
        store.add_query(call.id, &query, &version).await?;
    }
    Ok(Output {
        text: earlier.result.unwrap_or_default(),
        summary: earlier.summary,
        sources: earlier.sources,
        query: earlier.query,
        fallback: earlier.saved.as_ref().map(|saved| Fault::not_saved(&saved.file)),
        saved: earlier.saved.map(|saved| Saved { undone: false, ..saved }),
        data: store.evidence(earlier.id).await?.1,
        pictures: store.pictures(earlier.id).await?,
        notices: Vec::new(),
    })
}

/// The model is told that a file was saved, so that it goes on as it would have.
pub(super) fn pretend(work: Work, call: &mut ToolCall) -> Result<Output> {
    match work {
        Work::Save(save) => Ok(Output { fallback: Some(Fault::not_saved(save.name())), ..save.receipt() }),
        Work::Run(_) => {
            call.fallback = Some(Fault::not_recorded(&call.name));
            Err(Fault::not_recorded(&call.name))
        }
    }
}
