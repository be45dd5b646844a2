//! Stops a model that goes round in circles, within one reply or from step to step.

use deskhand_protocol::Fault;

use super::printed::{CLOSING_TAG, OPENING_TAG};
use super::{Attempt, repair};
use crate::Result;
use crate::agent::{Context, Written};
use crate::model::Call;

/// What another program reads may change by itself, so asking it again can be waiting, not looping.
const POLLS: usize = 3;
/// The same change may be meant again after another one, as a build is after an edit.
const SAME_CHANGES: usize = 2;

/// Whether a reply has begun to repeat its calls, and so would go on to its length limit.
pub fn is_looping(written: &Written, next: &Call) -> bool {
    written.calls.contains(next) && written.raw.contains(CLOSING_TAG)
}

impl Attempt<'_> {
    /// Leaves out calls that have been made already. If that is all of them, the turn is to end.
    pub(super) async fn stop_repeats(&self, context: &Context, written: &mut Written) -> Result<()> {
        let (asked, mut made) = (std::mem::take(&mut written.calls), self.made.to_vec());
        for call in &asked {
            if self.is_repeat(call, &made) {
                let what = format!("{}: left out, as it repeats an earlier call", call.name);
                written.repairs.push(repair(what, &call.arguments, ""));
            } else {
                made.push(call.clone());
            }
        }
        written.calls = made.split_off(self.made.len());
        if asked.is_empty() || !written.calls.is_empty() {
            return Ok(());
        }
        // Ollama passes on no text that follows a call, but it is there in the raw reply.
        let after_calls =
            written.raw.split(CLOSING_TAG).skip(1).filter_map(|rest| rest.split(OPENING_TAG).next());
        written.content = match after_calls.map(str::trim).max_by_key(|text| text.len()) {
            Some(answer) if !answer.is_empty() => answer.into(),
            _ => self.in_words(context).await?,
        };
        if written.is_silent() { Err(Fault::repeating(&asked[0].name)) } else { Ok(()) }
    }

    fn is_repeat(&self, call: &Call, made: &[Call]) -> bool {
        let changes = |call: &Call| self.toolbox.find(&call.name).is_some_and(|tool| !tool.reads_only);
        let times = |calls: &[Call]| calls.iter().filter(|earlier| *earlier == call).count();
        let other_change = made.iter().rposition(|earlier| earlier != call && changes(earlier));
        let lately = times(&made[other_change.unwrap_or(0)..]);
        match self.toolbox.find(&call.name) {
            Some(tool) if !tool.reads_only => lately > 0 || times(made) >= SAME_CHANGES,
            Some(tool) if !tool.is_harmless() => lately >= POLLS,
            _ => lately > 0,
        }
    }
}
