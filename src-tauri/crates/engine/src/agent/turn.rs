//! One turn: ask the model, run the calls that it makes, and ask again until it answers.

use std::sync::Arc;

use deskhand_protocol::{Event, Fault, Message, Phase, Turn};
use tokio_util::sync::CancellationToken;

use super::briefing::brief;
use super::context::Context;
use super::free;
use super::reply::{Asking, Written};
use crate::Result;
use crate::engine::Core;
use crate::tools::Runner;

pub struct Run {
    pub core: Arc<Core>,
    pub turn: Turn,
    pub cancel: CancellationToken,
    pub is_second_try: bool,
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
        self.notify((!model.uses_tools).then(|| Fault::model_lacks_tools(&model.name)));
        let (history, notes) = (core.store.history(&self.turn.session_id).await?, core.store.notes().await?);
        let mut context = Context::new(model, toolbox.specs(), &notes, Some(history));

        let mut made = Vec::new();
        for _ in 0..core.config.limits.steps {
            let (written, outcome) =
                free::step(&self.asking(), &mut context, &request.content, &made, &toolbox).await;
            made.extend(written.calls.iter().cloned());
            self.notify(context.notices());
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

            self.asking().phase(Phase::Calling);
            let room = context.room_for_result(&written.calls);
            let runner = Runner {
                core: &core,
                toolbox: &toolbox,
                origin: Some((&self.turn, message.id)),
                room,
                cancel: &self.cancel,
            };
            let (calls, notices): (Vec<_>, Vec<_>) = runner
                .run(written.calls)
                .await?
                .into_iter()
                .map(|finished| (finished.call, finished.notices))
                .unzip();
            self.notify(notices.into_iter().flatten());
            context.add_step(message, calls);
            if self.cancel.is_cancelled() {
                return Err(Fault::cancelled());
            }
        }
        Err(Fault::step_limit(core.config.limits.steps))
    }

    /// Stores what the model wrote, even if it broke off.
    async fn keep(&self, written: &Written) -> Result<Option<Message>> {
        if written.is_silent() && written.thinking.trim().is_empty() {
            return Ok(None);
        }
        let message = self
            .core
            .store
            .add_answer(&self.turn, written.content.trim_end(), written.thinking.trim())
            .await?;
        self.core.events.emit(Event::MessageAdded { message: message.clone() });
        Ok(Some(message))
    }

    fn asking(&self) -> Asking<'_> {
        let Self { core, turn, cancel, is_second_try } = self;
        Asking { core, turn: Some(turn), is_shown: true, cancel, is_second_try: *is_second_try }
    }

    /// Tells the user each thing once in a turn.
    fn notify(&mut self, notices: impl IntoIterator<Item = Fault>) {
        for notice in notices {
            if !self.turn.notices.contains(&notice) {
                self.turn.notices.push(notice.clone());
                let (session_id, turn_id) = (self.turn.session_id.clone(), self.turn.id);
                self.core.events.emit(Event::Notice { session_id, turn_id, notice });
            }
        }
    }
}
