//! Keeps one long-lived child running: Ollama, or an MCP server.
//!
//! One task owns the child from start to end, so however often a restart is asked for, there is
//! never more than one.

use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::{Code, Fault, Service, ServiceState};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Tail;
use crate::Result;
use crate::events::Events;

/// Quick failures in a row before it waits for the user.
const ATTEMPTS: u32 = 5;
/// A child that lived this long starts again with a clean record.
const STEADY: Duration = Duration::from_secs(30);

/// `T` is what a ready child offers, such as its address.
pub struct Supervisor<T> {
    shared: Arc<Shared<T>>,
    task: TaskTracker,
}

struct Shared<T> {
    state: watch::Sender<State<T>>,
    tail: Tail,
    events: Events,
    stop: CancellationToken,
    /// Cancelling this ends the current life, or the wait for the next.
    current: Mutex<CancellationToken>,
}

struct State<T> {
    service: Service,
    offer: Option<T>,
    was_ready: bool,
    since: Instant,
}

/// One run of the child, from its start until it fails or is told to end.
pub struct Life<T> {
    shared: Arc<Shared<T>>,
    pub end: CancellationToken,
}

impl<T: Clone + Send + Sync + 'static> Supervisor<T> {
    /// `live` runs one life, and returns why it ended once the child is gone.
    pub fn start<F>(events: Events, pause: Duration, live: impl Fn(Life<T>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Fault> + Send + 'static,
    {
        let service = Service::new(ServiceState::Starting);
        let stop = CancellationToken::new();
        let shared = Arc::new(Shared {
            state: watch::Sender::new(State {
                service,
                offer: None,
                was_ready: false,
                since: Instant::now(),
            }),
            tail: Tail::default(),
            events,
            current: Mutex::new(stop.child_token()),
            stop,
        });
        shared.events.touch_status();
        let task = TaskTracker::new();
        task.spawn(supervise(shared.clone(), pause, live));
        task.close();
        Self { shared, task }
    }

    pub fn service(&self) -> Service {
        self.shared.state.borrow().service.clone()
    }

    pub fn offer(&self) -> Option<T> {
        self.shared.state.borrow().offer.clone()
    }

    /// How long it has been in a state other than ready.
    pub fn down_for(&self) -> Duration {
        self.shared.state.borrow().since.elapsed()
    }

    pub fn log(&self) -> String {
        self.shared.tail.since(0)
    }

    /// Waits through starts and restarts.
    pub async fn ready(&self) -> Result<T> {
        let mut states = self.shared.state.subscribe();
        let settled = |state: &State<T>| {
            !matches!(state.service.state, ServiceState::Starting | ServiceState::Restarting)
        };
        let state = states.wait_for(settled).await.map_err(|_| Fault::cancelled())?;
        state.offer.clone().ok_or_else(|| state.service.error.clone().unwrap_or_else(Fault::cancelled))
    }

    /// Waits, until `patience` after it began, for a start that may well succeed.
    pub async fn settle(&self, patience: Duration) {
        let mut states = self.shared.state.subscribe();
        let deadline = states.borrow().since + patience;
        let settled = states.wait_for(|state| match state.service.state {
            ServiceState::Starting => false,
            ServiceState::Restarting => !state.was_ready,
            ServiceState::Ready | ServiceState::Failed | ServiceState::Stopped => true,
        });
        tokio::time::timeout_at(deadline, settled).await.ok();
    }

    pub fn restart(&self) {
        let current = self.shared.current.lock();
        self.shared.leave(ServiceState::Starting, None);
        current.cancel();
    }

    /// Returns once the child and its descendants are gone.
    pub async fn stop(&self) {
        self.shared.stop.cancel();
        self.task.wait().await;
    }
}

impl<T> Drop for Supervisor<T> {
    fn drop(&mut self) {
        self.shared.stop.cancel();
    }
}

async fn supervise<T, F>(shared: Arc<Shared<T>>, pause: Duration, live: impl Fn(Life<T>) -> F)
where
    F: Future<Output = Fault>,
{
    let mut failures = 0;
    while !shared.stop.is_cancelled() {
        let end = shared.stop.child_token();
        *shared.current.lock() = end.clone();
        let born = Instant::now();
        let fault = live(Life { shared: shared.clone(), end: end.clone() }).await;

        failures = if born.elapsed() > STEADY { 1 } else { failures + 1 };
        let hopeless = failures >= ATTEMPTS
            || matches!(
                fault.code,
                Code::ProgramMissing
                    | Code::OllamaMissing
                    | Code::BadMcpEntry
                    | Code::McpSlow
                    | Code::McpValueMissing
                    | Code::McpPathRelative
                    | Code::McpUnreachable
                    | Code::McpRefused
                    | Code::ServerUntrusted
            );
        {
            let _no_restart_meanwhile = shared.current.lock();
            if !end.is_cancelled() {
                tracing::warn!(code = ?fault.code, failures, "a child ended");
                shared.leave(
                    if hopeless { ServiceState::Failed } else { ServiceState::Restarting },
                    Some(fault),
                );
            }
        }
        if hopeless {
            end.cancelled().await;
        } else if end.run_until_cancelled(sleep(pause * 2u32.pow(failures - 1))).await.is_some() {
            shared.change(|state| state.service.restarts += 1);
        }
        if end.is_cancelled() {
            failures = 0;
        }
    }
    shared.leave(ServiceState::Stopped, None);
}

impl<T> Life<T> {
    pub fn tail(&self) -> &Tail {
        &self.shared.tail
    }

    /// Declares the child ready, or changes what it offers.
    pub fn offer(&self, offer: T) {
        let _no_restart_meanwhile = self.shared.current.lock();
        if !self.end.is_cancelled() {
            self.shared.change(|state| {
                (state.service.state, state.service.error) = (ServiceState::Ready, None);
                (state.offer, state.was_ready) = (Some(offer), true);
            });
        }
    }

    /// Takes the offer back at once, while the child's remains are still being cleared away.
    pub fn withdraw(&self) {
        let _no_restart_meanwhile = self.shared.current.lock();
        if self.shared.state.borrow().offer.is_some() {
            self.shared.leave(ServiceState::Restarting, None);
        }
    }
}

impl<T> Shared<T> {
    fn leave(&self, next: ServiceState, error: Option<Fault>) {
        self.change(|state| {
            (state.service.state, state.service.error) = (next, error);
            (state.offer, state.since) = (None, Instant::now());
        });
    }

    fn change(&self, change: impl FnOnce(&mut State<T>)) {
        self.state.send_modify(change);
        self.events.touch_status();
    }
}
