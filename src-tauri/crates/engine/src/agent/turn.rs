//! One turn: a routine, if the request starts one, and otherwise the model. A model that needs help is
//! first guided, and goes on by itself only with what the guide cannot do.

use std::sync::Arc;

use deskhand_documents::picture::is_picture_name;
use deskhand_protocol::{Code, Event, Fault, Message, Phase, ToolCall, Turn};
use tokio_util::sync::CancellationToken;

use super::briefing::brief;
use super::free::Free;
use super::guided::{End, guide};
use super::reply::{Asking, Written};
use super::skilled::{Choice, Wish};
use super::{help, routine};
use crate::engine::Core;
use crate::mentions::files;
use crate::model::{Call, Prompt};
use crate::skills::{self, Guide, starting};
use crate::tools::{Finished, Runner, Toolbox};
use crate::{Result, workers};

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
        let skills = self.asking().unless_stopped(async { Ok(core.skills.current().await) }).await?;
        let wish = Wish::new(&request.content, request.attachments.clone(), core.settings.language());
        let mut skill = match self.choose_skill(&skills, &request).await? {
            Choice::Unclear(question) => return self.add_message(&question, "").await.map(drop),
            Choice::Start(skill, wish) if skill.routine.is_some() => {
                return self.run_routine(&skill, &wish).await;
            }
            Choice::Start(skill, _) => Some(skill),
            Choice::Nothing => None,
        };
        let prepare = async {
            tokio::try_join!(
                core.model_for(Some(&self.turn)),
                async { Ok(core.toolbox().await) },
                brief(&core, &request)
            )
        };
        let (model, (toolbox, notices), about_files) = self.asking().unless_stopped(prepare).await?;
        self.notify(notices.into_iter().chain(about_files));
        let toolbox = core.equip(&self.turn, toolbox).await?;

        let (mut first, mut specs) = (None, toolbox.specs());
        let likely = starting::likely(skills.guides(), &files::of(&wish.about, &[]).rest);
        let wanted = core
            .running
            .rerun(&self.turn)
            .and_then(|rerun| rerun.setup.guided)
            .or(model.is_stronger.then_some(false));
        let is_led = help::is_guided(&core, &model, &toolbox, wanted).await?;
        skills::offer(&mut specs, &if is_led { likely.clone() } else { skills.for_model(&likely) });
        let mut workers =
            workers::cued(&request.content, &core.store.attachments(&self.turn.session_id).await?);
        workers.extend(model.is_stronger.then_some(workers::DELEGATE));
        specs.extend(toolbox.enabled().filter(|tool| workers.contains(&&*tool.name)).map(|tool| tool.spec()));
        let pictures = self.look(&toolbox, &model, &request).await?;
        if is_led && skill.is_none() && pictures.is_some() {
            // With tools in sight, a small model would go looking for what it has just been told.
            let said = files::of(&request.content, &[]);
            let is_about_more =
                !said.missing.is_empty() || request.attachments.iter().any(|path| !is_picture_name(path));
            specs.retain(|spec| is_about_more && !workers::is_one(&spec.name));
        } else if is_led && skill.is_none() {
            let chat = core.store.history(&self.turn.session_id).await?;
            match Box::pin(guide(self, &toolbox, &likely, model.clone(), &request, &chat)).await {
                End::Answer(answer) => return self.add_message(&answer, "").await.map(drop),
                End::Failed(fault) => return Err(fault),
                End::Reply(written) => first = Some(*written),
                End::Free(Some(name)) if toolbox.find(&name).is_none() => {
                    skill = likely.into_iter().find(|skill| skill.name == name);
                }
                End::Free(Some(tool)) => specs.retain(|spec| are_kin(&spec.name, &tool)),
                End::Free(None) => {}
            }
        }
        let free = Free {
            run: self,
            toolbox: &toolbox,
            skills: &skills,
            model,
            request: &request,
            wish: &wish,
            is_led,
            pictures: pictures.unwrap_or_default(),
        };
        match skill {
            Some(skill) if skill.routine.is_some() => self.run_routine(&skill, &wish).await,
            Some(skill) => free.follow(&skill).await,
            None => free.plan(specs, first).await,
        }
    }

    pub(super) async fn run_routine(&mut self, skill: &Guide, wish: &Wish) -> Result<()> {
        let tools = async { Ok(self.core.toolbox_for(skill.tools.as_deref().unwrap_or_default()).await) };
        let toolbox = self.core.equip(&self.turn, self.asking().unless_stopped(tools).await?).await?;
        self.take_up(skill, &toolbox).await?;
        routine::run(self, &toolbox, skill, skill.routine.as_ref().ok_or_else(Fault::internal)?, wish).await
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
        let finished = self.finish_calls(toolbox, message, calls, room, opening).await?;
        Ok(finished.into_iter().map(|finished| finished.call).collect())
    }

    pub(super) async fn finish_calls(
        &mut self,
        toolbox: &Toolbox,
        message: &Message,
        calls: Vec<Call>,
        room: usize,
        opening: Option<&Prompt>,
    ) -> Result<Vec<Finished>> {
        self.asking().phase(Phase::Calling);
        let origin = Some((&self.turn, message.id));
        let runner = Runner { core: &self.core, toolbox, origin, room, opening, cancel: &self.cancel };
        let finished = runner.run(calls).await?;
        // The guide words a table's result itself, from all of it.
        let is_unread = opening.is_some() && finished.iter().all(|one| one.call.query.is_some());
        let notices = finished.iter().flat_map(|one| one.notices.clone());
        self.notify(notices.filter(|notice| !(is_unread && notice.code == Code::ResultCut)));
        let tables = finished.iter().filter(|one| one.call.query.is_some());
        self.last_table = tables.map(|one| one.call.id).next_back().or(self.last_table);
        if self.cancel.is_cancelled() { Err(Fault::cancelled()) } else { Ok(finished) }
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
        Asking {
            core,
            turn: Some(turn),
            call_id: None,
            is_shown: true,
            cancel,
            is_second_try: *is_second_try,
        }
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
