//! The chats in which this process runs a turn.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use deskhand_protocol::{Fault, Phase, Turn};
use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::Rerun;
use crate::{Result, now};

#[derive(Default)]
pub struct Running(Mutex<HashMap<String, Live>>);

struct Live {
    cancel: CancellationToken,
    rerun: Option<Arc<Rerun>>,
    /// What it is doing, and since when.
    phase: (Phase, i64),
}

impl Running {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    pub fn stop(&self, session_id: &str) {
        self.0.lock().get(session_id).inspect(|live| live.cancel.cancel());
    }

    pub fn stop_on_drop(&self, turn: &Turn) -> Option<DropGuard> {
        Some(self.0.lock().get(&turn.session_id)?.cancel.clone().drop_guard())
    }

    pub fn rerun(&self, turn: &Turn) -> Option<Arc<Rerun>> {
        self.0.lock().get(&turn.session_id)?.rerun.clone()
    }

    pub fn phase(&self, turn: &Turn) -> Option<(Phase, i64)> {
        self.0.lock().get(&turn.session_id).map(|live| live.phase)
    }

    pub(super) fn enter(&self, session_id: &str, phase: Phase) {
        if let Some(live) = self.0.lock().get_mut(session_id) {
            live.phase = (phase, now());
        }
    }

    pub(super) fn begin(
        &self,
        session_id: &str,
        cancel: CancellationToken,
        rerun: Option<Arc<Rerun>>,
    ) -> Result<()> {
        let mut running = self.0.lock();
        let Entry::Vacant(place) = running.entry(session_id.into()) else { return Err(Fault::chat_busy()) };
        place.insert(Live { cancel, rerun, phase: (Phase::Preparing, now()) });
        Ok(())
    }

    /// Under one lock, so that the chat is free when the announcement arrives, and not before.
    pub(super) fn end(&self, session_id: &str, announce: impl FnOnce()) {
        let mut running = self.0.lock();
        running.remove(session_id);
        announce();
    }
}
