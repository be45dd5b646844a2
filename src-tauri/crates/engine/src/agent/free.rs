//! A step in which the model plans for itself, with the tools in front of it.

use super::context::Context;
use super::recover::mend;
use super::reply::{Asking, Written};
use crate::Result;
use crate::model::Call;
use crate::tools::Toolbox;

/// `made` are the calls of this turn so far.
pub async fn step(
    asking: &Asking<'_>,
    context: &mut Context,
    request: &str,
    made: &[Call],
    toolbox: &Toolbox,
) -> (Written, Result<()>) {
    let (mut written, outcome) = asking.reply(context).await;
    if outcome.is_ok() && context.model.uses_tools {
        mend(&mut written, request, made, toolbox);
    }
    (written, outcome)
}
