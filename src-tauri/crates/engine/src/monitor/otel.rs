//! A turn in OTLP's JSON form, with the attributes of OpenTelemetry's GenAI conventions.

use deskhand_protocol::{Fault, ModelRequest, ToolCall};
use serde_json::{Value, json};

use super::reply;
use crate::now;
use crate::store::Records;
use crate::tools::fingerprint;

const INTERNAL: u8 = 1;
const CLIENT: u8 = 3;

struct Span<'a> {
    /// Tells it from the turn's others.
    key: String,
    /// The key of the span that it is part of. The root's is empty.
    parent: String,
    operation: &'a str,
    subject: &'a str,
    times: (i64, Option<i64>),
    error: Option<&'a Fault>,
    attributes: Value,
}

pub fn trace(records: &Records) -> Value {
    let turn = &records.turn;
    let id = |key: &str, digits: usize| {
        fingerprint([&turn.session_id, &turn.id.to_string(), key])[..digits].to_owned()
    };
    let root = Span {
        key: String::new(),
        parent: String::new(),
        operation: "invoke_agent",
        subject: "Deskhand",
        times: (turn.started_at, turn.finished_at),
        error: turn.error.as_ref(),
        attributes: json!({
            "gen_ai.agent.name": "Deskhand",
            "gen_ai.conversation.id": turn.session_id,
            "gen_ai.input.messages": [{"role": "user", "parts": [text(records.request())]}],
            "gen_ai.output.messages": [{"role": "assistant", "parts": [text(records.answer())], "finish_reason": "stop"}],
            "deskhand.diagnosis": turn.diagnosis.as_ref().map(|found| found.cause),
        }),
    };
    let spans = [root]
        .into_iter()
        .chain(records.model_requests.iter().map(chat))
        .chain(records.tool_calls.iter().map(tool));
    let written = |Span { key, parent, operation, subject, times, error, attributes: mut fields }: Span| {
        fields["gen_ai.operation.name"] = operation.into();
        fields["error.type"] = json!(error.map(|fault| fault.code));
        json!({
            "traceId": id("trace", 32),
            "spanId": id(&key, 16),
            "parentSpanId": if key.is_empty() { String::new() } else { id(&parent, 16) },
            "name": format!("{operation} {subject}"),
            "kind": if operation == "chat" { CLIENT } else { INTERNAL },
            "startTimeUnixNano": format!("{}000000", times.0),
            "endTimeUnixNano": format!("{}000000", times.1.unwrap_or_else(now)),
            "attributes": attributes(&fields),
            "status": error.map_or(json!({}), |fault| json!({"code": 2, "message": fault.to_string()})),
        })
    };
    let service = json!({"service.name": "deskhand", "service.version": env!("CARGO_PKG_VERSION")});
    json!({"resourceSpans": [{
        "resource": {"attributes": attributes(&service)},
        "scopeSpans": [{"scope": {"name": "deskhand"}, "spans": spans.map(written).collect::<Value>()}],
    }]})
}

fn chat(request: &ModelRequest) -> Span<'_> {
    let (body, options) = (&request.body, &request.body["options"]);
    let settings = if options.is_object() { options } else { body };
    let calls = items(reply(request, "calls"))
        .map(|call| json!({"type": "tool_call", "name": call["name"], "arguments": call["arguments"]}));
    let finish = match () {
        () if request.error.is_some() => "error",
        () if reply(request, "at_limit") == true => "length",
        () if calls.clone().next().is_some() => "tool_call",
        () => "stop",
    };
    let parts: Value = said(reply(request, "content")).chain(calls).collect();
    Span {
        key: format!("request {}", request.id),
        parent: request.call_id.map(|id| format!("call {id}")).unwrap_or_default(),
        operation: "chat",
        subject: &request.model,
        times: (request.started_at, request.finished_at),
        error: request.error.as_ref(),
        attributes: json!({
            "gen_ai.provider.name": if options.is_object() { "ollama" } else { "openai" },
            "gen_ai.request.model": request.model,
            "gen_ai.request.temperature": settings["temperature"],
            "gen_ai.request.max_tokens": settings.get("num_predict").or(settings.get("max_tokens")),
            "gen_ai.usage.input_tokens": request.usage.prompt_tokens,
            "gen_ai.usage.output_tokens": request.usage.reply_tokens,
            "gen_ai.tool.definitions": body["tools"],
            "gen_ai.input.messages": items(&body["messages"]).map(message).collect::<Value>(),
            "gen_ai.output.messages": [{"role": "assistant", "parts": parts, "finish_reason": finish}],
        }),
    }
}

fn message(sent: &Value) -> Value {
    let call = |call: &Value| json!({"type": "tool_call", "id": call["id"], "name": call["function"]["name"], "arguments": call["function"]["arguments"]});
    let parts = match sent["role"] == "tool" {
        true => {
            json!([{"type": "tool_call_response", "id": sent["tool_call_id"], "response": sent["content"]}])
        }
        false => said(&sent["content"]).chain(items(&sent["tool_calls"]).map(call)).collect(),
    };
    json!({"role": sent["role"], "parts": parts})
}

fn tool(call: &ToolCall) -> Span<'_> {
    Span {
        key: format!("call {}", call.id),
        parent: String::new(),
        operation: "execute_tool",
        subject: &call.name,
        times: (call.started_at.unwrap_or(call.created_at), call.finished_at),
        error: call.error.as_ref(),
        attributes: json!({
            "gen_ai.tool.name": call.name,
            "gen_ai.tool.type": "function",
            "gen_ai.tool.call.id": crate::model::wire_id(call.id),
            "gen_ai.tool.call.arguments": call.arguments,
            "gen_ai.tool.call.result": call.result,
        }),
    }
}

/// A structured value goes as JSON text, as the conventions allow for spans.
fn attributes(fields: &Value) -> Value {
    let attribute = |(key, value): (&String, &Value)| {
        let value = match value {
            Value::Null => return None,
            Value::Number(number) if number.is_f64() => json!({"doubleValue": number}),
            Value::Number(number) => json!({"intValue": number.to_string()}),
            Value::String(text) => json!({"stringValue": text}),
            other => json!({"stringValue": other.to_string()}),
        };
        Some(json!({"key": key, "value": value}))
    };
    fields.as_object().into_iter().flatten().filter_map(attribute).collect()
}

fn items(list: &Value) -> std::slice::Iter<'_, Value> {
    list.as_array().map_or(&[][..], Vec::as_slice).iter()
}

fn said(content: &Value) -> impl Iterator<Item = Value> {
    content.as_str().filter(|content| !content.is_empty()).map(text).into_iter()
}

fn text(content: &str) -> Value {
    json!({"type": "text", "content": content})
}
