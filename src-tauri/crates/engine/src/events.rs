//! Hands every event to every subscriber, in order and without loss.

use std::sync::Arc;

use deskhand_protocol::Event;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

#[derive(Clone, Default)]
pub struct Events {
    subscribers: Arc<Mutex<Vec<UnboundedSender<Event>>>>,
    status: Arc<Notify>,
}

impl Events {
    pub fn subscribe(&self) -> UnboundedReceiver<Event> {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.subscribers.lock().push(sender);
        receiver
    }

    pub fn emit(&self, event: Event) {
        self.subscribers.lock().retain(|subscriber| subscriber.send(event.clone()).is_ok());
    }

    /// Asks for a `status_changed` event. Only the engine sees all the parts of the status.
    pub fn touch_status(&self) {
        self.status.notify_one();
    }

    pub async fn status_touched(&self) {
        self.status.notified().await;
    }
}
