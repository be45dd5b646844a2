//! Asks the model once more, under a schema or for plain words.
//!
//! The question is added to the prompt that the server has just read, so only it costs time. A grammar
//! keeps a model from declining, so the schema leaves it an empty list unless a call is required.

use deskhand_protocol::{Code, Phase};
use serde_json::{Value, json};

use super::{Attempt, literal, signature, spelled};
use crate::Result;
use crate::agent::{Asking, Context};
use crate::model::{Call, ToolSpec};

const MOST_CALLS: usize = 8;
const FORM: &str = r#"Reply only with JSON: {"tool_calls": [{"name": ..., "arguments": {...}}]}"#;
const IN_WORDS: &str =
    "Make no call now. Answer my request in words, from what you have, or say what is missing.";

impl Attempt<'_> {
    /// Gives the call with arguments that fit, if the model can write them from what it was told.
    pub(super) async fn correct(&self, context: &Context, call: &Call) -> Result<Option<Call>> {
        let (Some(tool), Some(mismatch)) = (self.toolbox.find(&call.name), self.mismatch(call)) else {
            return Ok(None);
        };
        let (tool, said) = (tool.spec(), spelled::call(call));
        let question = format!("That does not fit: {mismatch}\n{}\nMake that call again.", signature(&tool));
        let calls = self.under_schema(context, &said, &question, std::slice::from_ref(&tool), 1).await?;
        let known = format!("{}\n{said}\n{}", context.given(), call.arguments).to_lowercase();
        let is_made_up = |(name, value): (&String, &Value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
            let is_free = tool.parameters["properties"][name]["enum"].is_null();
            call.arguments.get(name).is_none()
                && is_free
                && (value.is_string() || value.is_number())
                && !known.contains(&text)
        };
        let is_sound = |again: &Call| {
            let mut arguments = again.arguments.as_object().into_iter().flatten();
            self.must_call || !call.arguments.is_object() || !arguments.any(is_made_up)
        };
        Ok(calls.into_iter().flatten().next().filter(is_sound))
    }

    /// After a reply in words. Gives no calls if the model says that none is needed, and nothing if
    /// its answer cannot be used.
    pub(super) async fn insist(&self, context: &Context, said: &str) -> Result<Option<Vec<Call>>> {
        let question = match self.must_call {
            true => "Make the call for my request now.",
            false => "If one of your tools can do what I asked for, call it now.",
        };
        self.under_schema(context, said, question, &self.toolbox.specs(), MOST_CALLS).await
    }

    /// The new calls of `tool` that one step of a skill asks for. There are none if the model cannot write them.
    pub async fn make(&self, context: &Context, tool: &str, step: &str) -> Result<Vec<Call>> {
        let Some(tool) = self.toolbox.find(tool).map(|tool| tool.spec()) else { return Ok(Vec::new()) };
        let (bound, question) =
            (Attempt { must_call: true, ..*self }, format!("Now do only this step:\n{step}\n"));
        self.asking.phase(Phase::Reading);
        let calls = bound.under_schema(context, "OK.", &question, &[tool], MOST_CALLS / 2).await?;
        Ok(calls.into_iter().flatten().filter(|call| !self.made.contains(call)).collect())
    }

    /// An answer without a call. It is empty if the model will give none.
    pub async fn in_words(&self, context: &Context) -> Result<String> {
        self.asking.phase(Phase::Retrying);
        Ok(self.once(&mut context.follow_up("", IN_WORDS, None)).await?.content)
    }

    async fn under_schema(
        &self,
        context: &Context,
        said: &str,
        question: &str,
        tools: &[ToolSpec],
        most: usize,
    ) -> Result<Option<Vec<Call>>> {
        let way_out = if self.must_call {
            ""
        } else {
            "\nLeave the list empty if no tool fits, or a value is not known."
        };
        let format = schema(tools, usize::from(self.must_call), most);
        let mut context = context.follow_up(said, &format!("{question} {FORM}{way_out}"), Some(format));
        let (mut written, outcome) = Asking { is_shown: false, ..*self.asking }.reply(&mut context).await;
        match outcome {
            Err(fault) if fault.code == Code::Cancelled => return Err(fault),
            // The first reply still stands, as it would on a server that knows no schemas.
            Err(_) => return Ok(None),
            Ok(()) => {}
        }
        if literal::whole(&written.content).is_some_and(|reply| reply["tool_calls"] == json!([])) {
            return Ok(Some(Vec::new()));
        }
        self.recover(&context, &mut written);
        self.note_repairs(&written).await?;
        let mut calls: Vec<Call> = Vec::new();
        for call in written.calls {
            if tools.iter().any(|tool| tool.name == call.name)
                && self.is_valid(&call)
                && !calls.contains(&call)
            {
                calls.push(call);
            }
        }
        Ok(Some(calls).filter(|calls| !calls.is_empty()))
    }
}

fn schema(tools: &[ToolSpec], fewest: usize, most: usize) -> Value {
    let object = |properties: Value, required: &[&str]| json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    let call = |tool: &ToolSpec| {
        object(json!({"name": {"const": tool.name}, "arguments": tool.parameters}), &["name", "arguments"])
    };
    let items = json!({"anyOf": tools.iter().map(call).collect::<Value>()});
    let calls = json!({"type": "array", "items": items, "minItems": fewest, "maxItems": most});
    object(json!({"tool_calls": calls}), &["tool_calls"])
}
