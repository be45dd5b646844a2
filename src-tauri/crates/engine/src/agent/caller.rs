//! A turn that the gateway or the monitor asked for.

use std::sync::Arc;

use deskhand_protocol::{Event, Fault, Message, Phase};

use super::turn::Run;
use super::{Asking, Context, Rerun};
use crate::Result;
use crate::calls::Attempt;
use crate::model::{Call, Prompt};
use crate::tools::{Runner, Toolbox};

pub enum Caller {
    /// Wants a whole turn, with our tools.
    Turn { instructions: String },
    /// Has tools of its own, and wants one step.
    Step(Box<Relay>),
    /// The user, from the monitor.
    Rerun(Arc<Rerun>),
}

pub struct Relay {
    pub model: Option<String>,
    pub prompt: Prompt,
    pub toolbox: Toolbox,
    /// The calls made since the user's latest message.
    pub made: Vec<Call>,
    pub must_call: bool,
    pub most_calls: usize,
    pub longest_reply: Option<usize>,
}

/// Without a caller, the turn is the user's own.
pub async fn steps(run: &mut Run, mut request: Message, caller: Option<Caller>) -> Result<()> {
    let is_unattended = matches!(caller, Some(Caller::Turn { .. } | Caller::Step(_)));
    run.core.approvals.set_unattended(&run.turn.session_id, is_unattended);
    let instructions = match caller {
        Some(Caller::Step(relay)) => return relay.step(run, &request.content).await,
        Some(Caller::Turn { instructions }) => instructions,
        Some(Caller::Rerun(rerun)) => rerun.instructions.trim().into(),
        None => String::new(),
    };
    if !instructions.is_empty() {
        request.briefing = format!("{instructions}\n\n");
        run.core.store.save_briefing(request.id, &request.briefing).await?;
    }
    Box::pin(run.steps(request.clone())).await?;
    Box::pin(run.have_reviewed(&request)).await
}

impl Relay {
    async fn step(self, run: &mut Run, request: &str) -> Result<()> {
        let Self { model, prompt, toolbox, made, must_call, most_calls, longest_reply } = self;
        let Run { core, turn, cancel, .. } = &*run;
        let asking = Asking {
            core,
            turn: Some(turn),
            call_id: None,
            is_shown: !must_call,
            cancel,
            is_second_try: false,
        };
        asking.phase(Phase::Preparing);
        core.store.save_tools(turn, &toolbox.names(), true).await?;
        let (_, model) = asking.unless_stopped(core.servers.named_model(model.as_deref())).await?;
        let mut context = Context::relayed(model, prompt, longest_reply);
        let attempt = Attempt { asking: &asking, toolbox: &toolbox, request, made: &made, must_call };
        let (mut written, outcome) = attempt.run(&mut context).await;
        outcome?;

        // The caller is given only valid calls, so no error can reach the model and have it try again.
        let has_call = written.calls.iter().any(|call| attempt.is_valid(call));
        if !has_call && written.content.trim().is_empty() && !written.at_limit {
            written.content = attempt.in_words(&context).await?;
            if written.content.trim().is_empty() {
                let fault =
                    if written.calls.is_empty() { Fault::empty_reply() } else { Fault::no_valid_call() };
                return Err(fault.because(written.raw));
            }
        }
        written.calls.sort_by_key(|call| !attempt.is_valid(call));
        written.calls.truncate(most_calls);
        for call in &mut written.calls {
            if let Some(checked) =
                toolbox.find(&call.name).and_then(|tool| tool.input.check(&call.arguments).ok())
            {
                call.arguments = checked;
            }
        }
        let message =
            core.store.add_answer(turn, written.content.trim_end(), written.thinking.trim()).await?;
        let origin = Some((turn, message.id));
        core.events.emit(Event::MessageAdded { message });
        Runner { core, toolbox: &toolbox, origin, room: usize::MAX, opening: None, cancel }
            .run(written.calls)
            .await?;
        run.turn.notices.extend(context.notices().into_iter().chain(written.at_limit.then(Fault::reply_cut)));
        Ok(())
    }
}
