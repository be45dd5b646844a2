//! Reads a chat request in OpenAI's shape. Fields that are not named here are ignored.

use std::collections::BTreeSet;
use std::sync::Arc;

use deskhand_protocol::Fault;
use serde::Deserialize;
use serde_json::{Value, json};

use super::handed;
use crate::Result;
use crate::agent::{Caller, Relay};
use crate::model::{Call, Entry, Prompt};
use crate::tools::{Tool, Toolbox};

const ID_CHARACTERS: usize = 64;

pub struct Wanted {
    /// The user's latest message.
    pub request: String,
    /// What the user and the assistant said before it, for a chat that is new to us.
    pub earlier: Vec<(String, String)>,
    pub session_id: Option<String>,
    pub model: String,
    pub caller: Caller,
    pub is_streamed: bool,
    pub streams_usage: bool,
}

#[derive(Deserialize)]
struct Body {
    model: Option<String>,
    messages: Vec<Message>,
    tools: Option<Vec<Value>>,
    #[serde(default)]
    tool_choice: Value,
    parallel_tool_calls: Option<bool>,
    max_tokens: Option<std::num::NonZeroUsize>,
    max_completion_tokens: Option<std::num::NonZeroUsize>,
    stream: Option<bool>,
    #[serde(default)]
    stream_options: Value,
    session_id: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(default)]
    content: Value,
    tool_calls: Option<Vec<Value>>,
    tool_call_id: Option<String>,
}

impl Wanted {
    pub fn read(body: &[u8]) -> Result<Self> {
        let body: Body = serde_json::from_slice(body).map_err(Fault::bad_request)?;
        let is_an_id = |id: &String| {
            (1..=ID_CHARACTERS).contains(&id.len())
                && id.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_'))
        };
        if !body.session_id.iter().all(is_an_id) {
            return Err(Fault::bad_request("session_id must be up to 64 letters, digits, - or _"));
        }
        let mut prompt = prompt(&body.messages)?;
        let mut exchanges: Vec<(String, String)> = Vec::new();
        let mut made = Vec::new();
        for entry in &prompt.entries {
            match (entry, exchanges.last_mut()) {
                (Entry::User(text), _) => {
                    exchanges.push((text.clone(), String::new()));
                    made.clear();
                }
                (Entry::Assistant { content, calls }, Some((_, answer))) => {
                    answer.clone_from(content);
                    made.extend(calls.iter().map(|(_, call)| call.clone()));
                }
                _ => {}
            }
        }
        let (request, _) = exchanges.pop().ok_or_else(|| Fault::bad_request("no message is the user's"))?;

        let (toolbox, must_call) = choose(body.tools.as_deref().unwrap_or_default(), &body.tool_choice)?;
        let caller = if toolbox.tools.is_empty() && body.tool_choice != "none" {
            Caller::Turn { instructions: prompt.system }
        } else {
            exchanges.clear();
            prompt.tools = toolbox.specs();
            let most_calls = if body.parallel_tool_calls == Some(false) { 1 } else { usize::MAX };
            let longest_reply = body.max_completion_tokens.or(body.max_tokens).map(usize::from);
            let model = body.model.clone();
            Caller::Step(Box::new(Relay {
                model,
                prompt,
                toolbox,
                made,
                must_call,
                most_calls,
                longest_reply,
            }))
        };
        Ok(Self {
            request,
            earlier: exchanges,
            session_id: body.session_id,
            model: body.model.unwrap_or_default(),
            caller,
            is_streamed: body.stream == Some(true),
            streams_usage: body.stream_options["include_usage"] == true,
        })
    }
}

/// The tools that may be called, and whether one must be.
fn choose(definitions: &[Value], choice: &Value) -> Result<(Toolbox, bool)> {
    let mut tools = definitions.iter().map(tool).collect::<Result<Vec<_>>>()?;
    let named = [&choice["function"]["name"], &choice["name"], choice].into_iter().find_map(Value::as_str);
    let must_call = match named {
        None if !choice.is_null() => return Err(Fault::bad_request("tool_choice names no tool")),
        None | Some("auto") => false,
        Some("none") => {
            tools.clear();
            false
        }
        Some("required") => true,
        Some(name) => {
            tools.retain(|tool| tool.name == name);
            true
        }
    };
    if must_call && tools.is_empty() {
        return Err(Fault::bad_request("tool_choice asks for a tool that is not in tools"));
    }
    Ok((Toolbox { tools, disabled: BTreeSet::new() }, must_call))
}

/// In OpenAI's shape, or that of `/tools/list`.
fn tool(definition: &Value) -> Result<Arc<Tool>> {
    let definition = definition.get("function").unwrap_or(definition);
    let name = definition["name"].as_str().filter(|name| !name.trim().is_empty());
    let schema = ["parameters", "input_schema"].iter().map(|key| &definition[key]).find(|it| it.is_object());
    Ok(Arc::new(handed::tool(
        name.ok_or_else(|| Fault::bad_request("a tool has no name"))?,
        definition["description"].as_str().unwrap_or_default(),
        schema.cloned().unwrap_or_else(|| json!({"type": "object"})),
    )))
}

fn prompt(messages: &[Message]) -> Result<Prompt> {
    let (mut instructions, mut entries) = (Vec::new(), Vec::new());
    // The caller's id and the name of each call so far. Its place here is our id for it.
    let mut asked: Vec<(Option<&str>, String)> = Vec::new();
    for message in messages {
        let content = text(&message.content)?;
        match &*message.role {
            "system" | "developer" => instructions.push(content),
            "user" => entries.push(Entry::User(content)),
            "assistant" => {
                let mut calls = Vec::new();
                for written in message.tool_calls.iter().flatten() {
                    let (name, arguments) = (&written["function"]["name"], &written["function"]["arguments"]);
                    let name = name.as_str().ok_or_else(|| Fault::bad_request("a call has no name"))?;
                    let parsed = arguments.as_str().and_then(|text| serde_json::from_str(text).ok());
                    let call =
                        Call { name: name.into(), arguments: parsed.unwrap_or_else(|| arguments.clone()) };
                    calls.push((asked.len() as i64, call));
                    asked.push((written["id"].as_str(), name.into()));
                }
                entries.push(Entry::Assistant { content, calls });
            }
            "tool" => {
                let id = message.tool_call_id.as_deref();
                let place = asked.iter().rposition(|(known, _)| id.is_none() || *known == id);
                let place = place.ok_or_else(|| Fault::bad_request("a tool message answers no call"))?;
                entries.push(Entry::Result { call_id: place as i64, name: asked[place].1.clone(), content });
            }
            other => return Err(Fault::bad_request(format!("there is no role “{other}”"))),
        }
    }
    Ok(Prompt { system: instructions.join("\n\n"), entries, ..Prompt::default() })
}

fn text(content: &Value) -> Result<String> {
    let parts = match content {
        Value::Null => Some(Vec::new()),
        Value::Array(parts) => parts.iter().map(|part| part["text"].as_str()).collect(),
        other => other.as_str().map(|text| vec![text]),
    };
    parts.map(|parts| parts.join("\n")).ok_or_else(|| Fault::bad_request("a message may hold only text"))
}
