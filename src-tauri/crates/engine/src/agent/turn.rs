//! One turn: ask the model, run the calls that it makes, and ask again until it answers. A model that
//! needs help is first guided, and goes on by itself only with what the guide cannot do.

use std::sync::Arc;

use deskhand_protocol::{Code, Event, Fault, Message, Phase, ToolCall, Turn};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::briefing::brief;
use super::context::Context;
use super::guided::{End, guide};
use super::reply::{Asking, Written};
use super::skilled::{Choice, Wish, is_question};
use super::{free, help, honesty, routine};
use crate::Result;
use crate::engine::Core;
use crate::mentions::files;
use crate::model::{Call, Prompt, ToolSpec};
use crate::skills::{self, Guide, starting};
use crate::tools::{Finished, Runner, Toolbox};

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
                core.servers.chat_model(),
                async { Ok(core.toolbox().await) },
                brief(&core, &request)
            )
        };
        let ((_, model), (toolbox, notices), about_files) = self.asking().unless_stopped(prepare).await?;
        self.notify(notices.into_iter().chain(about_files));

        let (mut first, mut specs) = (None, toolbox.specs());
        let likely = starting::likely(skills.guides(), &files::of(&wish.about, &[]).rest);
        skills::offer(&mut specs, &skills.for_model(&likely));
        if skill.is_none() && help::is_guided(&core, &model, &toolbox).await? {
            let chat = core.store.history(&self.turn.session_id).await?;
            skills::offer(&mut specs, &likely);
            match guide(self, &toolbox, &likely, model.clone(), &request, &chat).await {
                End::Answer(answer) => return self.add_message(&answer, "").await.map(drop),
                End::Failed(fault) => return Err(fault),
                End::Reply(written) => first = Some((*written, Ok(()))),
                End::Free(Some(name)) if toolbox.find(&name).is_none() => {
                    skill = likely.into_iter().find(|skill| skill.name == name);
                }
                End::Free(Some(tool)) => specs.retain(|spec| are_kin(&spec.name, &tool)),
                End::Free(None) => {}
            }
        }
        let notes = core.store.notes().await?;
        let open = async |specs| {
            let history = core.store.history(&request.session_id).await?;
            Result::Ok(Context::new(model.clone(), specs, &notes, Some(history)))
        };
        if let Some(skill) = &skill {
            if skill.routine.is_some() {
                return self.run_routine(skill, &wish).await;
            }
            self.take_up(skill, &toolbox).await?;
            let calls = vec![Call { name: skills::TOOL.into(), arguments: json!({"name": skill.name}) }];
            let room = open(narrowed(skill, &toolbox, true)).await?.room_for_result(&calls);
            let message = self.add_message("", "").await?;
            self.call(&toolbox, &message, calls, room, None).await?;
            specs = narrowed(
                skill,
                &toolbox,
                self.turn.notices.iter().any(|notice| notice.code == Code::PartlyRead),
            );
        }
        let mut context = open(specs).await?;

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
                if is_question(&written.content) {
                    self.wait_for_more(&wish.about, Vec::new());
                }
                return Ok(());
            }
            let room = context.room_for_result(&written.calls);
            let calls = self.call(&toolbox, &message, written.calls, room, None).await?;
            let read = calls
                .iter()
                .filter(|call| skill.is_none() && call.name == skills::TOOL && call.error.is_none());
            let chosen = read.filter_map(|call| skills.named(call.arguments["name"].as_str()?)?.ok()).next();
            context.add_step(message, calls);
            if let Some(chosen) = chosen {
                if chosen.routine.is_some() {
                    return self.run_routine(&chosen, &wish).await;
                }
                self.take_up(&chosen, &toolbox).await?;
                if chosen.tools.is_some() {
                    context = open(narrowed(&chosen, &toolbox, true)).await?;
                }
                skill = Some(chosen);
            }
        }
        Err(Fault::step_limit(core.config.limits.steps))
    }

    async fn run_routine(&mut self, skill: &Guide, wish: &Wish) -> Result<()> {
        let tools = async { Ok(self.core.toolbox_for(skill.tools.as_deref().unwrap_or_default()).await) };
        let toolbox = self.asking().unless_stopped(tools).await?;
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

/// The tools that a skill names, and the one to read on with if `has_more` or it has other files.
fn narrowed(skill: &Guide, toolbox: &Toolbox, has_more: bool) -> Vec<ToolSpec> {
    let named =
        |names: &Vec<String>| names.iter().filter_map(|name| Some(toolbox.find(name)?.spec())).collect();
    let mut specs = skill.tools.as_ref().map_or_else(|| toolbox.specs(), named);
    specs.retain(|spec| spec.name != skills::TOOL);
    let reading = toolbox.find(skills::TOOL).filter(|_| has_more || !skill.other_files().is_empty());
    let description = format!("Read more of the skill {}.", skill.name);
    specs.extend(reading.map(|tool| ToolSpec::new(&tool.name, &description, &tool.input.json)));
    specs
}

/// A tool may need the others of its server, and an edit needs a look at the file.
fn are_kin(one: &str, chosen: &str) -> bool {
    let server = |name: &str| name.split_once("__").map(|(server, _)| server.to_owned());
    one == chosen
        || server(one).is_some_and(|ours| Some(ours) == server(chosen))
        || (one == "read_file" && ["edit_file", "fill_template"].contains(&chosen))
}
