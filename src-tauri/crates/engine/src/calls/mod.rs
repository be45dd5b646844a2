//! Gets valid calls from any model, for a turn and for the gateway alike.
//!
//! The model first answers in its own way. Calls that it printed as text are recovered, near misses
//! are repaired, and only then is it asked again, under a schema. Whatever was done is stored with
//! the model's reply, as `repairs`, and the calls that came of it as `taken`.

mod again;
mod intent;
mod literal;
mod printed;
mod recover;
mod repair;
mod repeats;
mod shortlist;
mod signature;
mod spelled;

use deskhand_protocol::{Fault, Repair};
pub use intent::{names, pleads};
pub use printed::before_any_call;
pub use repeats::is_looping;
use serde_json::json;
pub use shortlist::shortlist;
pub use signature::signature;
pub use spelled::{in_prose, spell_out};

use crate::Result;
use crate::agent::{Asking, Context, Written};
use crate::model::Call;
use crate::tools::Toolbox;

/// Each costs a request. The calls beyond these get their error as a result.
const RETRIES_A_STEP: usize = 2;

/// One step of the model, with tools in front of it.
pub struct Attempt<'a> {
    pub asking: &'a Asking<'a>,
    pub toolbox: &'a Toolbox,
    /// The user's latest message.
    pub request: &'a str,
    /// The calls made for it so far.
    pub made: &'a [Call],
    /// An answer in words will not do.
    pub must_call: bool,
}

impl Attempt<'_> {
    /// Gives the reply beside how it ended. Unless `must_call`, a call that nothing could mend is
    /// given as it was written, so that its error reaches the model.
    pub async fn run(&self, context: &mut Context) -> (Written, Result<()>) {
        let (mut written, mut outcome) = self.asking.reply(context).await;
        if outcome.is_ok() {
            outcome = self.settle(context, &mut written).await;
            outcome = self.note_repairs(&written).await.and(outcome);
        }
        written.calls.retain(|_| outcome.is_ok());
        (written, outcome)
    }

    /// One reply, with its calls recovered and repaired, and no second chance.
    pub async fn once(&self, context: &mut Context) -> Result<Written> {
        let (mut written, outcome) = self.asking.reply(context).await;
        outcome?;
        self.recover(context, &mut written);
        Ok(written)
    }

    async fn settle(&self, context: &Context, written: &mut Written) -> Result<()> {
        let found = self.recover(context, written);
        written.is_garbled = found.is_garbled;
        let invalid: Vec<usize> = (0..written.calls.len())
            .filter(|place| self.mismatch(&written.calls[*place]).is_some())
            .collect();
        for place in invalid.into_iter().take(RETRIES_A_STEP) {
            if let Some(mended) = self.correct(context, &written.calls[place]).await? {
                let what = format!("{}: asked again under its schema", mended.name);
                written.repairs.push(repair(what, &written.calls[place].arguments, &mended.arguments));
                written.calls[place] = mended;
            }
        }
        written.calls.retain(|call| !self.must_call || self.is_valid(call));

        let lacks_a_call = written.calls.is_empty()
            && (self.must_call || self.only_talks(context, &written.content, found.has_declined));
        if found.is_garbled || lacks_a_call {
            match self.insist(context, &written.content).await? {
                Some(calls) if !calls.is_empty() => {
                    let said = if written.content.is_empty() { &written.raw } else { &written.content };
                    written.repairs.push(repair("asked for the calls under a schema", said, json!(calls)));
                    (written.content, written.calls) = (String::new(), calls);
                }
                Some(_) if written.is_silent() => written.content = self.in_words(context).await?,
                _ => {}
            }
        }
        if !self.must_call {
            self.stop_repeats(context, written).await
        } else if written.calls.is_empty() {
            Err(Fault::no_valid_call().because(&written.content))
        } else {
            Ok(())
        }
    }

    pub fn is_valid(&self, call: &Call) -> bool {
        self.toolbox.enabled().any(|tool| tool.name == call.name) && self.mismatch(call).is_none()
    }

    /// What is wrong with the arguments, if the tool is one that can be used.
    fn mismatch(&self, call: &Call) -> Option<String> {
        self.toolbox.enabled().find(|tool| tool.name == call.name)?.input.check(&call.arguments).err()
    }

    async fn note_repairs(&self, written: &Written) -> Result<()> {
        if written.repairs.is_empty() && !written.is_garbled {
            return Ok(());
        }
        let fields =
            json!({"repairs": written.repairs, "taken": written.calls, "is_garbled": written.is_garbled});
        self.asking.core.store.extend_reply(written.request_id, &fields).await
    }
}

fn repair(what: impl ToString, before: impl ToString, after: impl ToString) -> Repair {
    Repair { what: what.to_string(), before: before.to_string(), after: after.to_string() }
}
