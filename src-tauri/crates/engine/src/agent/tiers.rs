//! Which model does a turn's work, and the review of its answer at L2.

use deskhand_protocol::{Code, Fault, Message, Role, Tier, Turn};
use serde_json::json;

use super::free::Free;
use super::skilled::Wish;
use super::turn::Run;
use crate::engine::Core;
use crate::model::{Call, ChatModel};
use crate::store::Detail;
use crate::workers::review;
use crate::{Result, tokens};

/// The reviewer is given this much of each result.
const RESULT_TOKENS: usize = 1500;

impl Core {
    /// The model that answers a turn.
    pub async fn model_for(&self, turn: Option<&Turn>) -> Result<ChatModel> {
        self.model_or(turn, None).await
    }

    /// The model that works through documents.
    pub async fn document_model(&self, turn: Option<&Turn>) -> Result<ChatModel> {
        self.model_or(turn, self.settings.get().document_model).await
    }

    /// At L1 nothing is sent to it, whoever calls.
    pub async fn stronger_model(&self) -> Result<ChatModel> {
        match self.settings.get().tier() {
            Tier::L1 => Err(Fault::tool_off(review::NAME)),
            Tier::L2 | Tier::L3 => self.servers.stronger_model().await,
        }
    }

    async fn model_or(&self, turn: Option<&Turn>, usual: Option<String>) -> Result<ChatModel> {
        match turn.and_then(|turn| self.running.rerun(turn)?.setup.model.clone()) {
            None if self.settings.get().tier() == Tier::L3 => self.servers.stronger_model().await,
            other => Ok(self.servers.model(other.or(usual)).await?.1),
        }
    }
}

impl Run {
    /// One review, and one round of repairs. A routine's answer is not a model's, and is left alone.
    pub(super) async fn have_reviewed(&mut self, request: &Message) -> Result<()> {
        let core = self.core.clone();
        if core.settings.get().tier() != Tier::L2
            || self.turn.skill.as_ref().is_some_and(|skill| skill.is_routine)
        {
            return Ok(());
        }
        let records = core.store.records(self.turn.clone(), Detail::ForModel).await?;
        let Some(answer) = records.messages.last().filter(|last| last.role == Role::Assistant) else {
            return Ok(());
        };
        let earlier = core.store.history(&request.session_id).await?.messages;
        let earlier = earlier
            .iter()
            .filter(|one| one.turn_id != self.turn.id && !one.content.is_empty())
            .rev()
            .take(2)
            .collect::<Vec<_>>();
        let mut task: String = earlier
            .iter()
            .rev()
            .map(|one| format!("Earlier: {}\n", tokens::prefix(&one.content, RESULT_TOKENS / 5)))
            .collect();
        task += &format!("Answer this request: {}", request.content);
        for call in &records.tool_calls {
            let result = tokens::prefix(call.result.as_deref().unwrap_or_default(), RESULT_TOKENS);
            task += &format!("\n\nThe tool {} {} gave:\n{result}", call.name, call.arguments);
        }

        let toolbox = core.equip(&self.turn, core.toolbox().await.0).await?;
        let call =
            Call { name: review::NAME.into(), arguments: json!({"task": task, "answer": answer.content}) };
        let verdict = self
            .call(&toolbox, answer, vec![call], usize::MAX, None)
            .await?
            .pop()
            .and_then(|call| call.result);
        let Some(demands) = verdict.as_deref().and_then(review::demands) else { return Ok(()) };
        let (model, skills) = (core.model_for(Some(&self.turn)).await?, core.skills.current().await);
        let wish = Wish::new(&request.content, request.attachments.clone(), core.settings.language());
        let free = Free {
            run: self,
            toolbox: &toolbox,
            skills: &skills,
            model,
            request,
            wish: &wish,
            is_led: false,
            pictures: Vec::new(),
        };
        match free.plan(toolbox.specs(), None).await {
            // The first answer still stands.
            Err(fault) if fault.code == Code::EmptyReply => {
                self.notify([Fault::not_repaired().because(demands)]);
                Ok(())
            }
            outcome => outcome,
        }
    }
}
