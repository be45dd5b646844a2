//! Questions and forms that wait for the user. Only a front end's request can answer one.

use std::collections::{HashMap, HashSet};

use deskhand_protocol::{Decision, Fault};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::oneshot::{self, Receiver, Sender};

use super::Schema;
use crate::{Approver, Config, Result};

#[derive(Default)]
pub struct Approvals {
    waiting: Mutex<HashMap<i64, Sender<Decision>>>,
    forms: Mutex<HashMap<i64, OpenForm>>,
    /// The chats whose latest turn was started by another program, so that nobody is there to ask.
    unattended: Mutex<HashSet<String>>,
}

type OpenForm = (Schema, Sender<Option<Value>>);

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

    pub fn is_unattended(&self, config: &Config, session_id: Option<&str>) -> bool {
        config.approver == Approver::Unattended
            || session_id.is_some_and(|id| self.unattended.lock().contains(id))
    }

    pub fn open_form(&self, call_id: i64, schema: Schema) -> Receiver<Option<Value>> {
        let (sender, receiver) = oneshot::channel();
        let mut forms = self.forms.lock();
        forms.retain(|_, (_, sender)| !sender.is_closed());
        forms.insert(call_id, (schema, sender));
        receiver
    }

    /// Values that do not fit leave the form open.
    pub fn fill_form(&self, call_id: i64, values: Option<Value>) -> Result<()> {
        let mut forms = self.forms.lock();
        let (schema, _) = forms.get(&call_id).ok_or_else(|| Fault::not_found(call_id))?;
        let values = values.map(|values| schema.complete(&values)).transpose()?;
        let delivered = forms.remove(&call_id).is_some_and(|(_, sender)| sender.send(values).is_ok());
        if delivered { Ok(()) } else { Err(Fault::not_found(call_id)) }
    }

    pub fn decide(&self, call_id: i64, decision: Decision) -> Result<()> {
        let delivered =
            self.waiting.lock().remove(&call_id).is_some_and(|sender| sender.send(decision).is_ok());
        if delivered { Ok(()) } else { Err(Fault::not_found(call_id)) }
    }
}
