//! Questions that wait for the user. Only a front end's `decide` request can answer one.

use std::collections::HashMap;

use deskhand_protocol::{Decision, Fault};
use parking_lot::Mutex;
use tokio::sync::oneshot::{self, Receiver, Sender};

use crate::Result;

#[derive(Default)]
pub struct Approvals(Mutex<HashMap<i64, Sender<Decision>>>);

impl Approvals {
    pub fn open(&self, call_id: i64) -> Receiver<Decision> {
        let (sender, receiver) = oneshot::channel();
        let mut waiting = self.0.lock();
        waiting.retain(|_, sender| !sender.is_closed());
        waiting.insert(call_id, sender);
        receiver
    }

    pub fn decide(&self, call_id: i64, decision: Decision) -> Result<()> {
        let delivered = self.0.lock().remove(&call_id).is_some_and(|sender| sender.send(decision).is_ok());
        if delivered { Ok(()) } else { Err(Fault::not_found(call_id)) }
    }
}
