//! What a running call may use.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use deskhand_protocol::{Event, Evidence, Form, Progress, ToolCall, Turn};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::timeout;

use super::{Schema, Step};
use crate::agent::Asking;
use crate::engine::Core;
use crate::process::Tail;
use crate::reach::{Place, Reach};
use crate::{Approver, Result, disk};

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
    pub evidence: Mutex<Evidence>,
    /// The call as it was announced when it began to run.
    pub(super) running: OnceLock<ToolCall>,
    pub(super) is_asking: watch::Sender<bool>,
}

pub enum Answer {
    Given(Value),
    Declined,
    /// Nobody was there, or nobody answered in time.
    Missing,
}

impl Scope {
    pub async fn reach(&self) -> Result<Reach> {
        self.core.reach(self.turn.as_ref().map(|turn| &*turn.session_id)).await
    }

    /// The call is stopped by being dropped, so this heeds only the engine's closing.
    pub fn asking(&self) -> Asking<'_> {
        let Self { core, turn, call_id, .. } = self;
        Asking {
            core,
            turn: turn.as_ref(),
            call_id: Some(*call_id),
            is_shown: false,
            cancel: &core.closing,
            is_second_try: false,
        }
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

    /// Puts a form to the user. Where everything is approved beforehand, its defaults are the answer.
    pub async fn ask(&self, form: Form) -> Answer {
        let Core { config, approvals, events, .. } = &*self.core;
        let (schema, call_id) = (Schema::new(form.schema.clone()), self.call_id);
        match config.approver {
            _ if approvals.is_unattended(config, self.turn.as_ref().map(|turn| &*turn.session_id)) => {
                return Answer::Missing;
            }
            Approver::AllowAll => {
                return schema.complete(&Value::Null).map_or(Answer::Missing, Answer::Given);
            }
            Approver::Nobody | Approver::Unattended => return Answer::Missing,
            Approver::User => {}
        }
        let answer = timeout(config.limits.approval, approvals.open_form(call_id, schema));
        self.is_asking.send_replace(true);
        events.emit(Event::FormChanged { call_id, form: Some(form) });
        let answer = answer.await;
        events.emit(Event::FormChanged { call_id, form: None });
        self.is_asking.send_replace(false);
        match answer {
            Ok(Ok(values)) => values.map_or(Answer::Declined, Answer::Given),
            Ok(Err(_)) | Err(_) => Answer::Missing,
        }
    }

    /// Returns once the tool has worked for `limit`. The time starts anew after each form.
    pub(super) async fn overdue(&self, limit: Duration) {
        let mut is_asking = self.is_asking.subscribe();
        while is_asking.wait_for(|is_asking| !is_asking).await.is_ok()
            && timeout(limit, is_asking.changed()).await.is_ok()
        {}
    }

    pub fn progress(&self, done: usize, total: usize) {
        if let Some(call) = self.running.get().filter(|_| total > 1) {
            let progress = Some(Progress { done: done as u32, total: total as u32 });
            self.core.events.emit(Event::CallChanged { call: ToolCall { progress, ..call.clone() } });
        }
    }
}
