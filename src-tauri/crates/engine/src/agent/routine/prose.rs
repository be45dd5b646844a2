//! A routine's prose. The model reads all of the text, a piece at a time, and no figure stays in what
//! it writes that the text does not have.

use deskhand_protocol::{Fault, Language, Phase};
use serde_json::{Map, Value, json};

use crate::agent::turn::Run;
use crate::agent::{Asking, Context};
use crate::mentions::{figures, words};
use crate::model::{Entry, Prompt};
use crate::{Result, tokens};

/// A small model overlooks more, the more it is given at once.
const PIECE_TOKENS: usize = 1500;
const REPLY_TOKENS: usize = 1200;
/// A CPU needs an hour for this.
const MOST_TOKENS: usize = 100_000;
/// In `gives`, a field that must stand in the text as it is, and is left empty otherwise.
const QUOTE: &str = "quote";

/// With `gives`, the result has that shape, and the lists from all the pieces are joined.
pub async fn write(
    run: &Run,
    task: &str,
    from: &str,
    gives: Option<&Map<String, Value>>,
    language: Language,
) -> Result<Value> {
    if tokens::estimate(from) > MOST_TOKENS {
        return Err(Fault::context_overflow());
    }
    let asking = Asking { is_shown: false, ..run.asking() };
    run.core.warmth.stop();
    let model = asking.unless_stopped(run.core.model_for(Some(&run.turn))).await?;
    let shape = gives.cloned().map(Value::Object);
    let pieces = tokens::pieces(from, PIECE_TOKENS.min(model.context / 3));
    let closing = if language == Language::Zh { "用中文写。" } else { "Write in English." };

    let mut whole = Value::Null;
    for piece in pieces {
        run.asking().phase(Phase::Writing);
        let given = if piece.is_empty() { String::new() } else { format!("Text:\n{piece}\n\n") };
        let form = shape
            .as_ref()
            .map(|shape| format!("\nAnswer in JSON, as {}", outline(shape)))
            .unwrap_or_default();
        let prompt = Prompt {
            system: "You are a careful office assistant. Use only what you are given.".into(),
            entries: vec![Entry::User(format!("{given}{}{form}\n{closing}", task.trim()))],
            format: shape.as_ref().map(schema),
            is_brief: true,
            ..Prompt::default()
        };
        let (written, outcome) = asking.reply(&mut Context::aside(model.clone(), prompt, REPLY_TOKENS)).await;
        outcome?;
        // Half a text must not be saved as if it were whole.
        if written.at_limit || written.is_silent() {
            return Err(if written.at_limit { Fault::reply_cut() } else { Fault::empty_reply() });
        }
        let sources = format!("{piece}\n{task}");
        let part = match &shape {
            None => figures::faithful(&written.content, &sources).into(),
            Some(shape) => {
                let reply = serde_json::from_str(&written.content)
                    .map_err(|_| Fault::empty_reply().because(&written.content))?;
                checked(shape, &reply, &sources)
            }
        };
        join(&mut whole, part);
    }
    Ok(whole)
}

fn schema(shape: &Value) -> Value {
    match shape {
        Value::Object(fields) => {
            let properties: Map<_, _> =
                fields.iter().map(|(name, field)| (name.clone(), schema(field))).collect();
            json!({"type": "object", "properties": properties, "required": fields.keys().collect::<Vec<_>>()})
        }
        Value::Array(_) => json!({"type": "array", "items": schema(&shape[0])}),
        _ => json!({"type": "string"}),
    }
}

/// The shape with its texts left blank, to show the model.
fn outline(shape: &Value) -> Value {
    match shape {
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name.clone(), outline(field))).collect::<Map<_, _>>().into()
        }
        Value::Array(_) => json!([outline(&shape[0])]),
        _ => "...".into(),
    }
}

/// The reply in exactly the shape, without what the sources do not bear out. An item goes with its first field.
fn checked(shape: &Value, reply: &Value, sources: &str) -> Value {
    match shape {
        Value::Object(fields) => fields
            .iter()
            .map(|(name, field)| (name.clone(), checked(field, &reply[name], sources)))
            .collect::<Map<_, _>>()
            .into(),
        Value::Array(_) => {
            let mut items = json!([]);
            let all = reply.as_array().into_iter().flatten().map(|item| checked(&shape[0], item, sources));
            let is_filled = |item: &Value| {
                item.as_object().and_then(|fields| fields.values().next()).unwrap_or(item) != ""
            };
            join(&mut items, all.filter(is_filled).collect());
            items
        }
        _ => {
            let text =
                reply.as_str().filter(|text| text.contains(char::is_alphanumeric)).unwrap_or_default().trim();
            let spaced = |text: &str| format!(" {} ", words::of(text).join(" "));
            match shape == QUOTE {
                true if spaced(sources).contains(&spaced(text)) => text.into(),
                true => "".into(),
                false => figures::faithful(text, sources).into(),
            }
        }
    }
}

fn join(whole: &mut Value, part: Value) {
    match (whole, part) {
        (Value::Object(fields), Value::Object(more)) => {
            for (name, field) in more {
                // Of a single field, such as a subject, the first that is given stands.
                let known = fields.entry(name).or_insert(Value::Null);
                if known.as_str().is_none_or(str::is_empty) {
                    join(known, field);
                }
            }
        }
        (Value::Array(items), Value::Array(more)) => {
            more.into_iter().for_each(|item| items.extend((!items.contains(&item)).then_some(item)))
        }
        (Value::String(text), Value::String(more)) if !text.is_empty() => text.extend(["\n\n", &more]),
        (whole, part) => *whole = part,
    }
}
