//! The steps in which the model plans for itself, with the tools in front of it and perhaps a skill's
//! instructions.

use std::collections::VecDeque;
use std::sync::Arc;

use deskhand_protocol::{Code, Fault, Message};
use serde_json::json;

use super::context::Context;
use super::honesty;
use super::reply::Written;
use super::skilled::{Wish, is_question};
use super::turn::Run;
use crate::Result;
use crate::calls::Attempt;
use crate::model::{Call, ChatModel, ToolSpec};
use crate::skills::{self, Current, Guide, numbered};
use crate::tools::Toolbox;

pub struct Free<'a> {
    pub run: &'a mut Run,
    pub toolbox: &'a Toolbox,
    pub skills: &'a Current,
    pub model: ChatModel,
    pub request: &'a Message,
    pub wish: &'a Wish,
    /// The model needs to be led through a skill's steps.
    pub is_led: bool,
    /// Those of the request, for a model that sees.
    pub pictures: Vec<String>,
}

impl Free<'_> {
    /// Follows an instruction skill from the start of the turn.
    pub async fn follow(mut self, skill: &Guide) -> Result<()> {
        self.run.take_up(skill, self.toolbox).await?;
        let calls = vec![Call { name: skills::TOOL.into(), arguments: json!({"name": skill.name}) }];
        // The steps stay whole for the rest of the turn, so they leave room for results.
        let room = self.open(skill.specs(self.toolbox, true)).await?.room_for_result(&calls) * 3 / 4;
        let message = self.run.add_message("", "").await?;
        let read = self.run.call(self.toolbox, &message, calls, room, None).await?;
        let is_cut = self.run.turn.notices.iter().any(|notice| notice.code == Code::PartlyRead);
        let text =
            read.first().and_then(|call| call.result.as_deref()).filter(|_| self.is_led).unwrap_or_default();
        let steps = numbered::calls(text, skill.tools.as_deref().unwrap_or_default());
        let context = self.open(skill.specs(self.toolbox, is_cut)).await?;
        self.repeat(context, None, steps.into()).await
    }

    /// `first` is a reply that the model has written already.
    pub async fn plan(mut self, specs: Vec<ToolSpec>, first: Option<Written>) -> Result<()> {
        let context = self.open(specs).await?;
        self.repeat(context, first, VecDeque::new()).await
    }

    async fn open(&self, specs: Vec<ToolSpec>) -> Result<Context> {
        let store = &self.run.core.store;
        let (history, notes) = (store.history(&self.request.session_id).await?, store.notes().await?);
        Ok(Context::new(self.model.clone(), specs, &notes, Some(history)).showing(self.pictures.clone()))
    }

    async fn repeat(
        &mut self,
        mut context: Context,
        mut first: Option<Written>,
        mut steps: VecDeque<numbered::Step>,
    ) -> Result<()> {
        let (mut made, limit) = (Vec::new(), self.run.core.config.limits.steps);
        for _ in 0..limit {
            let (mut written, outcome) = match first.take() {
                Some(first) => (first, Ok(())),
                None => self.step(&mut context, &made, steps.pop_front()).await,
            };
            made.extend(written.calls.iter().cloned());
            if written.calls.is_empty() && outcome.is_ok() {
                self.check(&mut written.content).await?;
            }
            let message = self.run.keep(&written).await?;
            outcome?;
            self.run.notify((written.at_limit && !written.is_silent()).then(Fault::reply_cut));
            let Some(message) = message.filter(|_| !written.is_silent()) else {
                let fault = if written.at_limit { Fault::reply_cut() } else { Fault::empty_reply() };
                return Err(fault.because(written.raw));
            };
            if written.calls.is_empty() {
                if is_question(&written.content) {
                    self.run.wait_for_more(&self.wish.about, Vec::new());
                }
                return Ok(());
            }
            let room = context.room_for_result(&written.calls);
            let calls = self.run.call(self.toolbox, &message, written.calls, room, None).await?;
            // The later steps would build on nothing.
            steps.retain(|_| calls.iter().all(|call| call.error.is_none()));
            let chosen = self.chosen_in(&calls);
            context.add_step(message, calls);
            match chosen {
                Some(skill) if skill.routine.is_some() => {
                    return self.run.run_routine(&skill, self.wish).await;
                }
                Some(skill) => {
                    self.run.take_up(&skill, self.toolbox).await?;
                    if skill.tools.is_some() {
                        context = self.open(skill.specs(self.toolbox, true)).await?;
                    }
                }
                None => {}
            }
        }
        Err(Fault::step_limit(limit))
    }

    /// `made` are the calls of this turn so far.
    async fn step(
        &mut self,
        context: &mut Context,
        made: &[Call],
        due: Option<numbered::Step>,
    ) -> (Written, Result<()>) {
        let asking = self.run.asking();
        let attempt = Attempt {
            asking: &asking,
            toolbox: self.toolbox,
            request: &self.request.content,
            made,
            must_call: false,
        };
        if let Some(step) = due {
            match attempt.make(context, &step.tool, &step.text).await {
                Ok(calls) if calls.is_empty() => {}
                Ok(calls) => return (Written { calls, ..Written::default() }, Ok(())),
                Err(fault) => return (Written::default(), Err(fault)),
            }
        }
        let step = attempt.run(context).await;
        self.run.notify(context.notices());
        step
    }

    /// The skill that the model has just asked for, unless the turn has one.
    fn chosen_in(&self, calls: &[deskhand_protocol::ToolCall]) -> Option<Arc<Guide>> {
        let mut read = calls.iter().filter(|call| {
            self.run.turn.skill.is_none() && call.name == skills::TOOL && call.error.is_none()
        });
        read.find_map(|call| self.skills.named(call.arguments["name"].as_str()?)?.ok())
    }

    async fn check(&mut self, answer: &mut String) -> Result<()> {
        let chat = self.run.core.store.history(&self.request.session_id).await?;
        if let Some(correction) = honesty::false_receipt(answer, self.request, &chat) {
            *answer = correction;
        }
        self.run.notify(honesty::unsourced(answer, self.request, &chat));
        Ok(())
    }
}
