//! One turn: ask the model, run the calls that it makes, and ask again until it answers. A model that
//! needs help is first guided, and goes on by itself only with what the guide cannot do.

use std::sync::Arc;

use deskhand_protocol::{Code, Event, Fault, Message, Phase, ToolCall, Turn};
use tokio_util::sync::CancellationToken;

use super::briefing::brief;
use super::context::Context;
use super::guided::{End, guide};
use super::reply::{Asking, Written};
use super::{free, help, honesty};
use crate::Result;
use crate::engine::Core;
use crate::model::{Call, Prompt};
use crate::tools::{Runner, Toolbox};

pub struct Run {
    pub core: Arc<Core>,
    pub turn: Turn,
    pub cancel: CancellationToken,
    pub is_second_try: bool,
    /// The call that last gave a table.
    pub last_table: Option<i64>,
}

impl Run {
    /// `request` is the user's message.
    pub async fn steps(&mut self, request: Message) -> Result<()> {
        let core = self.core.clone();
        self.asking().phase(Phase::Preparing);
        let prepare = async {
            tokio::try_join!(
                core.servers.chat_model(),
                async { Ok(core.toolbox().await) },
                brief(&core, &request)
            )
        };
        let ((_, model), (toolbox, notices), about_files) = self.asking().unless_stopped(prepare).await?;
        self.notify(notices.into_iter().chain(about_files));

        let (mut first, mut specs) = (None, toolbox.specs());
        if help::is_guided(&core, &model, &toolbox).await? {
            let chat = core.store.history(&self.turn.session_id).await?;
            match guide(self, &toolbox, model.clone(), &request, &chat).await {
                End::Answer(answer) => return self.add_message(&answer, "").await.map(drop),
                End::Failed(fault) => return Err(fault),
                End::Reply(written) => first = Some((*written, Ok(()))),
                End::Free(Some(tool)) => specs.retain(|spec| are_kin(&spec.name, &tool)),
                End::Free(None) => {}
            }
        }
        let (history, notes) = (core.store.history(&self.turn.session_id).await?, core.store.notes().await?);
        let mut context = Context::new(model, specs, &notes, Some(history));

        let mut made = Vec::new();
        for _ in 0..core.config.limits.steps {
            let (mut written, outcome) = match first.take() {
                Some(first) => first,
                None => {
                    let step =
                        free::step(&self.asking(), &mut context, &request.content, &made, &toolbox).await;
                    self.notify(context.notices());
                    step
                }
            };
            made.extend(written.calls.iter().cloned());
            if written.calls.is_empty() && outcome.is_ok() {
                self.check(&mut written.content, &request).await?;
            }
            let message = self.keep(&written).await?;
            outcome?;
            self.notify((written.at_limit && !written.is_silent()).then(Fault::reply_cut));
            let Some(message) = message.filter(|_| !written.is_silent()) else {
                let fault = if written.at_limit { Fault::reply_cut() } else { Fault::empty_reply() };
                return Err(fault.because(written.raw));
            };
            if written.calls.is_empty() {
                return Ok(());
            }
            let room = context.room_for_result(&written.calls);
            let calls = self.call(&toolbox, &message, written.calls, room, None).await?;
            context.add_step(message, calls);
        }
        Err(Fault::step_limit(core.config.limits.steps))
    }

    /// Runs the calls of `message`. `room` is tokens for each result.
    pub(super) async fn call(
        &mut self,
        toolbox: &Toolbox,
        message: &Message,
        calls: Vec<Call>,
        room: usize,
        opening: Option<&Prompt>,
    ) -> Result<Vec<ToolCall>> {
        self.asking().phase(Phase::Calling);
        let origin = Some((&self.turn, message.id));
        let runner = Runner { core: &self.core, toolbox, origin, room, opening, cancel: &self.cancel };
        let finished = runner.run(calls).await?.into_iter();
        let (calls, notices): (Vec<_>, Vec<_>) = finished.map(|one| (one.call, one.notices)).unzip();
        // The guide words a table's result itself, from all of it.
        let is_unread = opening.is_some() && calls.iter().all(|call| call.query.is_some());
        self.notify(
            notices.into_iter().flatten().filter(|notice| !(is_unread && notice.code == Code::ResultCut)),
        );
        self.last_table =
            calls.iter().rev().find(|call| call.query.is_some()).map(|call| call.id).or(self.last_table);
        if self.cancel.is_cancelled() { Err(Fault::cancelled()) } else { Ok(calls) }
    }

    async fn check(&mut self, answer: &mut String, request: &Message) -> Result<()> {
        let chat = self.core.store.history(&self.turn.session_id).await?;
        if let Some(correction) = honesty::false_receipt(answer, request, &chat) {
            *answer = correction;
        }
        self.notify(honesty::unsourced(answer, request, &chat));
        Ok(())
    }

    /// Stores what the model wrote, even if it broke off.
    pub(super) async fn keep(&self, written: &Written) -> Result<Option<Message>> {
        if written.is_silent() && written.thinking.trim().is_empty() {
            return Ok(None);
        }
        self.add_message(written.content.trim_end(), written.thinking.trim()).await.map(Some)
    }

    pub(super) async fn add_message(&self, content: &str, thinking: &str) -> Result<Message> {
        let message = self.core.store.add_answer(&self.turn, content, thinking).await?;
        self.core.events.emit(Event::MessageAdded { message: message.clone() });
        Ok(message)
    }

    pub(super) fn asking(&self) -> Asking<'_> {
        let Self { core, turn, cancel, is_second_try, .. } = self;
        Asking { core, turn: Some(turn), is_shown: true, cancel, is_second_try: *is_second_try }
    }

    /// Tells the user each thing once in a turn.
    pub(super) fn notify(&mut self, notices: impl IntoIterator<Item = Fault>) {
        for notice in notices {
            if !self.turn.notices.contains(&notice) {
                self.turn.notices.push(notice.clone());
                let (session_id, turn_id) = (self.turn.session_id.clone(), self.turn.id);
                self.core.events.emit(Event::Notice { session_id, turn_id, notice });
            }
        }
    }
}

/// A tool may need the others of its server, and an edit needs a look at the file.
fn are_kin(one: &str, chosen: &str) -> bool {
    let server = |name: &str| name.split_once("__").map(|(server, _)| server.to_owned());
    one == chosen
        || server(one).is_some_and(|ours| Some(ours) == server(chosen))
        || (one == "read_file" && ["edit_file", "fill_template"].contains(&chosen))
}
