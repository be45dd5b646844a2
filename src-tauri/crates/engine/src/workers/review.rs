//! The stronger model's review of local work. It names faults, and never does the work itself.

use deskhand_protocol::{Fault, text};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::mechanism::object;
use crate::Result;
use crate::agent::Context;
use crate::documents::wording::counted;
use crate::model::{ChatModel, Entry, Prompt};
use crate::tools::built_in::{BuiltIn, Does, argument, strict_schema};
use crate::tools::{Output, Scope};

pub const NAME: &str = "review_answer";
const REPLY_TOKENS: usize = 600;
const INSTRUCTIONS: &str = "You review another model's work against its task and evidence. Reply only with JSON: \
    {\"issues\": [...], \"required_repairs\": [...]}. A repair is one short instruction. Do not redo the work. \
    Leave both lists empty if it is right and complete.";

#[derive(Deserialize, Serialize)]
pub struct Verdict {
    issues: Vec<String>,
    required_repairs: Vec<String>,
}

impl Verdict {
    /// What to tell the model that did the work, unless nothing needs repair.
    pub fn demands(&self) -> Option<String> {
        let repairs = self.required_repairs.iter().filter(|repair| !repair.trim().is_empty());
        let list: String = repairs.flat_map(|repair| ["\n- ", repair]).collect();
        (!list.is_empty()).then(|| format!("A reviewer requires these repairs:{list}"))
    }
}

/// As [`Verdict::demands`], from the tool's result.
pub fn demands(result: &str) -> Option<String> {
    serde_json::from_str::<Verdict>(result).ok()?.demands()
}

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: NAME,
        title: text!("Review by the stronger model", "由更强的模型审核"),
        description: "Have the stronger model review an answer.",
        schema: strict_schema(json!({"task": "", "answer": ""}), &["task", "answer"]),
        label: |_| text!("Reviewing the request, the results and the answer", "审核提问、工具结果和回答"),
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let reviewer = scope.core.stronger_model().await?;
    let verdict = ask(scope, &reviewer, argument(&arguments, "task"), argument(&arguments, "answer")).await?;
    let summary = match verdict.demands() {
        Some(_) => counted(verdict.required_repairs.len(), "repair", "处需要修改"),
        None => text!("nothing to repair", "无需修改"),
    };
    Ok(Output::new(json!(verdict).to_string(), summary))
}

pub async fn ask(scope: &Scope, reviewer: &ChatModel, task: &str, work: &str) -> Result<Verdict> {
    let list = json!({"type": "array", "items": {"type": "string"}, "maxItems": 8});
    let prompt = Prompt {
        system: INSTRUCTIONS.into(),
        entries: vec![Entry::User(format!("Task:\n{task}\n\nWork:\n{work}"))],
        format: Some(object([("issues", list.clone()), ("required_repairs", list)])),
        is_brief: true,
        ..Prompt::default()
    };
    let (written, outcome) =
        scope.asking().reply(&mut Context::aside(reviewer.clone(), prompt, REPLY_TOKENS)).await;
    outcome?;
    serde_json::from_str(&written.content).map_err(|_| Fault::empty_reply().because(written.content))
}
