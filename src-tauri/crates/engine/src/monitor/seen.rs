//! One request to the model, taken apart for reading.

use deskhand_protocol::{ModelRequest, Seen, SeenMessage};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{raw, reply};
use crate::Result;
use crate::engine::Core;

pub async fn seen(core: &Core, request_id: i64) -> Result<Seen> {
    let request = core.store.request(request_id).await?;
    let mut options = request.body.as_object().cloned().unwrap_or_default();
    let mut take = |field: &str| options.shift_remove(field).as_ref().map(list).unwrap_or_default();
    let (messages, tools) = (take("messages"), take("tools"));
    let offered = request.filling.offered.clone();
    let mut left_out = match request.turn_id.filter(|_| request.call_id.is_none()) {
        Some(turn_id) => core.store.tools_of(turn_id).await?.0,
        None => Vec::new(),
    };
    left_out.retain(|name| !offered.contains(name));
    Ok(Seen {
        messages: messages.iter().filter_map(Value::as_object).cloned().map(message).collect(),
        tools,
        offered,
        left_out,
        options: options.into(),
        raw: raw(&request).into(),
        thinking: reply(&request, "thinking").as_str().unwrap_or_default().into(),
        calls: calls(&request),
        repairs: Vec::deserialize(reply(&request, "repairs")).unwrap_or_default(),
        filling: request.filling,
        error: request.error,
    })
}

/// As they were taken, after any repairs.
pub fn calls(request: &ModelRequest) -> Vec<Value> {
    let taken = reply(request, "taken");
    list(if taken.is_null() { reply(request, "calls") } else { taken })
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

fn message(mut fields: Map<String, Value>) -> SeenMessage {
    // In OpenAI's dialect a message with pictures is a list, which ends with its words.
    if let Some(mut parts) = fields.get("content").and_then(Value::as_array).cloned() {
        fields["content"] = parts.pop().unwrap_or_default()["text"].clone();
        fields.insert("images".into(), parts.into());
    }
    let mut take =
        |field: &str| fields.shift_remove(field).unwrap_or_default().as_str().unwrap_or_default().into();
    SeenMessage {
        role: take("role"),
        content: take("content"),
        more: (!fields.is_empty()).then(|| fields.into()),
    }
}
