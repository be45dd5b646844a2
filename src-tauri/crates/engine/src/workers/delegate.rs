//! The `delegate` tool, with which the stronger model hands a sub-task to the local one. The fields that
//! are asked for are its contract. What breaks it is asked for field by field, then given to the stronger
//! model, and the call fails if a field is still missing.

use deskhand_protocol::{Fault, text};
use futures_util::FutureExt;
use serde_json::{Map, Value, json};

use super::mechanism::{Question, Task, Worker, object};
use super::picking::is_quoted;
use super::scans;
use crate::mentions::figures;
use crate::tools::built_in::{BuiltIn, Does, argument, given, pairs, strict_schema};
use crate::tools::{Output, Scope, excerpt};
use crate::{Result, tokens};

pub const NAME: &str = "delegate";
/// A small model overlooks more, the more it is given at once.
const PIECE_TOKENS: usize = 1500;
const FIELDS_AT_ONCE: usize = 5;
const MOST_TOKENS: usize = 100_000;

pub fn tool() -> BuiltIn {
    let kinds = json!({"type": "string", "enum": ["text", "quote", "number", "list"]});
    let returns = json!({"type": "object", "additionalProperties": kinds, "minProperties": 1, "maxProperties": 20,
        "description": "Each field wanted back, with its kind: text, quote, number or list"});
    BuiltIn {
        name: NAME,
        title: text!("Delegate to the local model", "交给本地模型"),
        description: "Give a small reading or writing task to the local model. It sees only the task and its file or text, never this chat.",
        schema: strict_schema(
            json!({"task": "", "path": "", "text": "", "returns": returns}),
            &["task", "returns"],
        ),
        label: |arguments| {
            let task = excerpt(argument(arguments, "task"));
            text!("Delegating: {task}", "委派：{task}")
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let (core, task) = (&scope.core, argument(&arguments, "task"));
    let mut text = argument(&arguments, "text").to_owned();
    if let Some(path) = given(&arguments, "path") {
        text += &scans::open(scope, &scope.find(&path).await?, |parts| Ok(0..parts.len()), usize::MAX)
            .await?
            .text();
    }
    if tokens::estimate(&text) > MOST_TOKENS {
        return Err(Fault::context_overflow());
    }
    let local = core.servers.model(core.settings.get().document_model).await?.1;
    let pieces = tokens::pieces(&text, PIECE_TOKENS.min(local.context / 3));

    let (contract, mut result) = (pairs(&arguments, "returns"), Map::new());
    let mut broken = fulfil(&mut Worker::alone(scope, local), task, &pieces, &contract, &mut result).await;
    let escalated: Vec<String> = broken.iter().map(|(name, _)| name.clone()).collect();
    if let (false, Ok(stronger)) = (broken.is_empty(), core.stronger_model().await) {
        broken = fulfil(&mut Worker::alone(scope, stronger), task, &pieces, &broken, &mut result).await;
    }
    if !broken.is_empty() {
        let names: Vec<&str> = broken.iter().map(|(name, _)| name.as_str()).collect();
        return Err(Fault::contract_broken(names.join(", ")).because(format!("The rest: {}", json!(result))));
    }
    let summary = match escalated.join(", ") {
        names if names.is_empty() => text!("done by the local model", "由本地模型完成"),
        names => text!("{names} done by the stronger model", "{names} 由更强的模型完成"),
    };
    Ok(Output { data: Some(json!(result)), ..Output::new(json!(result).to_string(), summary) })
}

/// Adds to `result` the fields that hold up, and gives those that do not.
async fn fulfil(
    worker: &mut Worker<'_>,
    task: &str,
    pieces: &[&str],
    contract: &[(String, String)],
    result: &mut Map<String, Value>,
) -> Vec<(String, String)> {
    let (mut gathered, mut spoilt) = (Map::new(), Vec::new());
    for piece in pieces {
        let is_single = |kind: &str| ["quote", "number"].contains(&kind);
        let open: Vec<_> = contract
            .iter()
            .filter(|(name, kind)| !(is_single(kind) && gathered.contains_key(name)))
            .cloned()
            .collect();
        let groups = (0..open.len())
            .step_by(FIELDS_AT_ONCE)
            .map(|start| start..open.len().min(start + FIELDS_AT_ONCE));
        let done =
            worker.work(&SubTask { task, piece, is_whole: pieces.len() == 1 }, &open, groups.collect()).await;
        // A list that lacks one piece's items would look whole.
        spoilt.extend(
            done.failed
                .into_iter()
                .flat_map(|(range, _)| open[range].to_vec())
                .filter(|(_, kind)| !is_single(kind)),
        );
        for (name, value) in done.items {
            match (gathered.entry(name).or_insert(Value::Null), value) {
                (Value::Array(items), Value::Array(more)) => {
                    more.into_iter().for_each(|item| items.extend((!items.contains(&item)).then_some(item)))
                }
                (Value::String(text), Value::String(more)) => text.extend(["\n", &more]),
                (place, value) => *place = value,
            }
        }
    }
    let (kept, broken): (Vec<_>, Vec<_>) = contract
        .iter()
        .cloned()
        .partition(|field| gathered.contains_key(&field.0) && !spoilt.contains(field));
    result.extend(kept.into_iter().filter_map(|(name, _)| gathered.remove_entry(&name)));
    broken
}

struct SubTask<'a> {
    task: &'a str,
    piece: &'a str,
    /// Otherwise a field may well be in another piece.
    is_whole: bool,
}

impl Task for SubTask<'_> {
    /// A field's name and kind.
    type Unit = (String, String);
    type Item = (String, Value);

    fn question(&self, units: &[Self::Unit]) -> Question {
        let schema = |kind: &str| match kind {
            "list" => json!({"type": "array", "items": {"type": "string"}}),
            "number" => json!({"type": ["number", "null"]}),
            _ => json!({"type": "string"}),
        };
        let names: Vec<String> = units.iter().map(|(name, kind)| format!("{name} ({kind})")).collect();
        Question {
            instructions: "Do the task with only what you are given. A quote is copied exactly. Leave empty what the text does not give.".into(),
            examples: &[],
            text: format!("{}\n\nTask: {}\nAnswer in JSON, with: {}", self.piece, self.task, names.join(", ")).trim().into(),
            schema: object(units.iter().map(|(name, kind)| (name, schema(kind)))),
            reply_tokens: 1200,
        }
    }

    fn read(&self, units: &[Self::Unit], reply: &Value) -> std::result::Result<Vec<Self::Item>, String> {
        let (sources, mut items) = (format!("{}\n{}", self.piece, self.task), Vec::new());
        for (name, kind) in units {
            let value = reply.get(name).ok_or_else(|| format!("{name} is missing."))?;
            if value.is_null() || *value == "" || *value == json!([]) {
                if self.is_whole { return Err(format!("{name} is empty.")) } else { continue }
            }
            let fits = match kind.as_str() {
                "list" => value.is_array(),
                "number" => value.is_number(),
                "quote" => value.as_str().is_some_and(|quote| is_quoted(quote, &sources)),
                _ => value.is_string(),
            };
            if !fits || !figures::unsourced(&value.to_string(), &sources).is_empty() {
                return Err(format!("{name} must be a {kind} that the text bears out."));
            }
            items.push((name.clone(), value.clone()));
        }
        Ok(items)
    }
}
