//! The guide's ways of asking the model, and of running a tool.

use deskhand_protocol::{CallStatus, Code, Fault, Phase, ToolCall};
use serde_json::{Value, json};

use super::{End, Guide, Step, put, put_in_words};
use crate::agent::context::Context;
use crate::agent::reply::{Asking, Written};
use crate::model::odds::{self, Token};
use crate::model::{Call, Entry, Prompt};

const CHOICE_TOKENS: usize = 120;

impl Guide<'_> {
    /// A line that fits the regular expression.
    pub(super) async fn matching(&self, task: String, pattern: &str) -> Step<String> {
        self.string(task, line(pattern)).await
    }

    /// As `matching`, with the odds of the line as JSON. They are empty if the server gives none.
    pub(super) async fn weighing(&self, task: String, pattern: &str) -> Step<(String, Vec<Token>)> {
        let written = self.reply(task, Some(line(pattern)), CHOICE_TOKENS, true).await?;
        Ok((serde_json::from_str(&written.content).map_err(|_| End::Free(None))?, written.odds))
    }

    /// The place of the option that the model chose.
    pub(super) async fn choose(&self, task: String, options: &[impl AsRef<str>]) -> Step<usize> {
        let options: Vec<&str> = options.iter().map(AsRef::as_ref).collect();
        let chosen = self.string(task, json!({"type": "string", "enum": options})).await?;
        options.iter().position(|option| *option == chosen).ok_or(End::Free(None))
    }

    /// How likely the model finds each option. They add up to one.
    pub(super) async fn chances(&self, task: String, options: &[&str]) -> Step<Vec<f64>> {
        if options.len() < 2 {
            return Ok(vec![1.0; options.len()]);
        }
        // Each word that the model need not write saves as much as reading four.
        let starts: Vec<&str> = options.iter().map(|option| odds::telling_start(option, options)).collect();
        let format = json!({"type": "string", "enum": starts});
        let written = self.reply(task, Some(format), CHOICE_TOKENS, true).await?;
        let chosen: String = serde_json::from_str(&written.content).map_err(|_| End::Free(None))?;
        let chosen = starts.iter().position(|start| *start == chosen).ok_or(End::Free(None))?;
        Ok(odds::of_options(&written.odds, &starts, chosen))
    }

    /// Under no schema, which would cramp a longer text.
    pub(super) async fn prose(&self, task: String, tokens: usize) -> Step<String> {
        let text = self.reply(task, None, tokens, false).await?.content;
        let lines = text
            .trim()
            .lines()
            .filter(|line| !line.starts_with("```") && *line != "\"ask\"")
            .collect::<Vec<_>>()
            .join("\n");
        Ok(unquoted(&lines).into())
    }

    async fn string(&self, task: String, format: Value) -> Step<String> {
        let reply = self.json(task, format, CHOICE_TOKENS).await?;
        reply.as_str().map(|text| text.trim().into()).ok_or(End::Free(None))
    }

    /// A server that ignores the schema cannot be guided.
    pub(super) async fn json(&self, task: String, format: Value, tokens: usize) -> Step<Value> {
        serde_json::from_str(&self.reply(task, Some(format), tokens, false).await?.content)
            .map_err(|_| End::Free(None))
    }

    async fn reply(
        &self,
        task: String,
        format: Option<Value>,
        tokens: usize,
        wants_odds: bool,
    ) -> Step<Written> {
        let put = if format.is_some() { put } else { put_in_words };
        let prompt = Prompt { format, wants_odds, ..put(&self.opening, vec![Entry::User(task)]) };
        let asking = Asking { is_shown: false, ..self.run.asking() };
        self.run.asking().phase(Phase::Reading);
        let (written, outcome) = asking.reply(&mut Context::aside(self.model.clone(), prompt, tokens)).await;
        match outcome {
            Err(fault) if [Code::RequestRefused, Code::ContextOverflow].contains(&fault.code) => {
                Err(End::Free(None))
            }
            Err(fault) => Err(fault.into()),
            Ok(()) if !written.calls.is_empty() => Err(End::Reply(written.into())),
            // Half a text must not be saved as if it were whole.
            Ok(()) if written.at_limit => Err(End::Free(None)),
            Ok(()) => Ok(written),
        }
    }

    /// A call that fails ends the turn with its cause. `room` is tokens for the result.
    pub(super) async fn call(&mut self, name: &str, mut arguments: Value, room: usize) -> Step<ToolCall> {
        arguments.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
        let message = self.run.add_message(&self.plan.take().unwrap_or_default(), "").await?;
        let calls = vec![Call { name: name.into(), arguments }];
        let call = self.run.call(self.toolbox, &message, calls, room, Some(&self.opening)).await?.pop();
        let call = call.ok_or_else(Fault::internal)?;
        match &call.error {
            Some(fault) if call.status != CallStatus::Done => Err(End::Answer(fault.describe(self.language))),
            _ => Ok(call),
        }
    }
}

/// The examples lead the model to put even its prose in quotation marks.
pub fn unquoted(text: &str) -> &str {
    let inside = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(text)
}

fn line(pattern: &str) -> Value {
    json!({"type": "string", "pattern": format!("^({pattern})$")})
}

/// The result as it fits the room that the call was given.
pub fn result(call: ToolCall) -> String {
    call.result_for_model.or(call.result).unwrap_or_default()
}

/// A regular expression for any one of the words, which must hold no quotation mark.
pub fn any_of(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.as_ref().replace('.', "\\.")).collect();
    format!("({})", words.join("|"))
}
