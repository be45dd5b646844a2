//! What is put to a model, in a form that belongs to no server.

use serde::Serialize;
use serde_json::{Value, json};

use crate::tokens;

/// What a chat template adds around each message, and around the list of tools.
const MESSAGE_TOKENS: usize = 8;
const TOOL_LIST_TOKENS: usize = 100;
const PICTURE_TOKENS: usize = 1000;

#[derive(Clone, Default)]
pub struct Prompt {
    pub system: String,
    pub tools: Vec<ToolSpec>,
    pub entries: Vec<Entry>,
    /// PNG files in Base64, which go with the user's last message.
    pub pictures: Vec<String>,
    /// A JSON Schema for the reply. Some servers ignore it, so the reply must still be checked.
    pub format: Option<Value>,
    /// A model that would think first is asked to answer at once.
    pub is_brief: bool,
    pub wants_odds: bool,
}

#[derive(Clone)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

#[derive(Clone)]
pub enum Entry {
    User(String),
    Assistant { content: String, calls: Vec<(i64, Call)> },
    Result { call_id: i64, name: String, content: String },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Call {
    pub name: String,
    /// An object, or the text as written when that is not JSON.
    pub arguments: Value,
}

impl Prompt {
    pub fn tokens(&self) -> usize {
        let list = if self.tools.is_empty() { 0 } else { TOOL_LIST_TOKENS };
        let tools: usize = self.tools.iter().map(ToolSpec::tokens).sum();
        let entries: usize = self.entries.iter().map(Entry::tokens).sum();
        tokens::estimate(&self.system)
            + 2 * MESSAGE_TOKENS
            + list
            + tools
            + entries
            + self.pictures.len() * PICTURE_TOKENS
    }

    /// The dialects differ only in how they write a call, and a result, beside its id, and pictures.
    pub(super) fn messages(
        &self,
        call: fn(String, &Call) -> Value,
        result: fn(String, &str, &str) -> Value,
        pictures: fn(&mut Value, &[String]),
    ) -> Value {
        let entries = self.entries.iter().map(|entry| match entry {
            Entry::User(content) => json!({"role": "user", "content": content}),
            Entry::Assistant { content, calls } if calls.is_empty() => {
                json!({"role": "assistant", "content": content})
            }
            Entry::Assistant { content, calls } => {
                let calls: Value = calls.iter().map(|(id, made)| call(wire_id(*id), made)).collect();
                json!({"role": "assistant", "content": content, "tool_calls": calls})
            }
            Entry::Result { call_id, name, content } => result(wire_id(*call_id), name, content),
        });
        let system = (!self.system.is_empty()).then(|| json!({"role": "system", "content": self.system}));
        let mut messages: Vec<Value> = system.into_iter().chain(entries).collect();
        let last = messages.iter_mut().rfind(|message| message["role"] == "user");
        if let Some(last) = last.filter(|_| !self.pictures.is_empty()) {
            pictures(last, &self.pictures);
        }
        messages.into()
    }
}

impl ToolSpec {
    pub fn new(name: &str, description: &str, schema: &Value) -> Self {
        Self { name: name.into(), description: description.into(), parameters: super::schema::plain(schema) }
    }

    pub fn tokens(&self) -> usize {
        // Tokenizers join JSON's punctuation into runs such as `":{"`.
        tokens::estimate(&self.to_json().to_string().replace('"', ""))
    }

    pub(super) fn to_json(&self) -> Value {
        let function =
            json!({"name": self.name, "description": self.description, "parameters": self.parameters});
        json!({"type": "function", "function": function})
    }
}

impl Entry {
    pub fn tokens(&self) -> usize {
        let call = |(_, call): &(i64, Call)| {
            2 * MESSAGE_TOKENS + tokens::estimate(&call.name) + tokens::estimate(&call.arguments.to_string())
        };
        MESSAGE_TOKENS
            + match self {
                Self::User(content) | Self::Result { content, .. } => tokens::estimate(content),
                Self::Assistant { content, calls } => {
                    tokens::estimate(content) + calls.iter().map(call).sum::<usize>()
                }
            }
    }
}

impl Call {
    /// Servers refuse a history in which arguments are anything but an object.
    pub(super) fn arguments_object(&self) -> Value {
        if self.arguments.is_object() { self.arguments.clone() } else { json!({}) }
    }
}

/// Nine letters and digits, which is the only form that Mistral's templates accept.
pub fn wire_id(call_id: i64) -> String {
    format!("c{call_id:08}")
}
