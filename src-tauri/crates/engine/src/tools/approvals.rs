//! Questions that wait for the user. Only a front end's `decide` request can answer one.

use std::collections::{HashMap, HashSet};

use deskhand_protocol::{Decision, Fault};
use parking_lot::Mutex;
use tokio::sync::oneshot::{self, Receiver, Sender};

use crate::Result;

#[derive(Default)]
pub struct Approvals {
    waiting: Mutex<HashMap<i64, Sender<Decision>>>,
    /// The chats whose latest turn was started by another program, so that nobody is there to ask.
    unattended: Mutex<HashSet<String>>,
}

impl Approvals {
    pub fn open(&self, call_id: i64) -> Receiver<Decision> {
        let (sender, receiver) = oneshot::channel();
        let mut waiting = self.waiting.lock();
        waiting.retain(|_, sender| !sender.is_closed());
        waiting.insert(call_id, sender);
        receiver
    }

    pub fn set_unattended(&self, session_id: &str, is_unattended: bool) {
        let mut chats = self.unattended.lock();
        if is_unattended {
            chats.insert(session_id.into())
        } else {
            chats.remove(session_id)
        };
    }

    pub fn is_unattended(&self, session_id: &str) -> bool {
        self.unattended.lock().contains(session_id)
    }

    pub fn decide(&self, call_id: i64, decision: Decision) -> Result<()> {
        let delivered =
            self.waiting.lock().remove(&call_id).is_some_and(|sender| sender.send(decision).is_ok());
        if delivered { Ok(()) } else { Err(Fault::not_found(call_id)) }
    }
}
