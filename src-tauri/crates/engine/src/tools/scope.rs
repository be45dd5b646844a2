//! What a running call may use.

use std::sync::{Arc, OnceLock};

use deskhand_protocol::{Event, Progress, ToolCall, Turn};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::Step;
use crate::engine::Core;
use crate::process::Tail;
use crate::reach::{Place, Reach};
use crate::{Result, disk};

pub struct Scope {
    pub core: Arc<Core>,
    /// Not set for a call made by hand.
    pub turn: Option<Turn>,
    pub call_id: i64,
    /// How many tokens of result the model can be given.
    pub room: usize,
    /// Set in a guided turn. A prompt that starts with it finds it in the server's cache.
    pub opening: Option<crate::model::Prompt>,
    /// For what the tool's process prints beside its result.
    pub log: Tail,
    /// The call as it was announced when it began to run.
    pub(super) running: OnceLock<ToolCall>,
}

impl Scope {
    pub async fn reach(&self) -> Result<Reach> {
        self.core.reach(self.turn.as_ref().map(|turn| &*turn.session_id)).await
    }

    pub async fn find(&self, written: &str) -> Result<Place> {
        let (reach, written) = (self.reach().await?, written.to_owned());
        disk::blocking(move || reach.find(&written)).await
    }

    /// Works out a change to a file, off the threads that stream answers.
    pub fn plan(
        &self,
        arguments: Value,
        plan: fn(&Value, &Reach) -> Result<Step<'static>>,
    ) -> BoxFuture<'_, Result<Step<'_>>> {
        async move {
            let reach = self.reach().await?;
            disk::blocking(move || plan(&arguments, &reach)).await
        }
        .boxed()
    }

    pub fn progress(&self, done: usize, total: usize) {
        if let Some(call) = self.running.get().filter(|_| total > 1) {
            let progress = Some(Progress { done: done as u32, total: total as u32 });
            self.core.events.emit(Event::CallChanged { call: ToolCall { progress, ..call.clone() } });
        }
    }
}
