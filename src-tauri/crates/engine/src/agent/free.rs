//! A step in which the model plans for itself, with the tools in front of it.

use super::context::Context;
use super::reply::{Asking, Written};
use crate::Result;
use crate::calls::Attempt;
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
    Attempt { asking, toolbox, request, made, must_call: false }.run(context).await
}
