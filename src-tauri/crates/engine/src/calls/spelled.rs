//! Tools spelled out in the prompt, for a model that has no form of its own for calls, or is too slow in it.
//!
//! The instructions and the worked examples come first and never change, so the server reads them
//! once. Calls are written as in Python, for about half the tokens of JSON.

use serde_json::Value;

use super::literal::Reader;
use super::signature;
use crate::model::{Call, Entry, Prompt};

const NO_CALL: &str = "[]";
const INSTRUCTIONS: &str = include_str!("spelled/instructions.txt");
/// The user and the assistant in turn. Their functions are of no real tool.
const EXAMPLES: &str = include_str!("spelled/examples.txt");

/// The same prompt with no tools, calls or results in it but as text.
pub fn spell_out(prompt: Prompt) -> Prompt {
    let has_tools = !prompt.tools.is_empty();
    let said = |content: &str| Entry::Assistant { content: content.into(), calls: Vec::new() };
    let (mut system, mut entries) = (prompt.system, Vec::new());
    if has_tools {
        let examples = EXAMPLES.split("\n---\n").map(str::trim).enumerate();
        entries.extend(
            examples.map(|(place, text)| if place % 2 == 0 { Entry::User(text.into()) } else { said(text) }),
        );
        let signatures: Vec<String> = prompt.tools.iter().map(signature).collect();
        let own = std::mem::replace(&mut system, INSTRUCTIONS.trim().into());
        entries
            .push(Entry::User(format!("Functions:\n{}\n\n{own}", signatures.join("\n")).trim_end().into()));
    }
    for entry in prompt.entries {
        let told = match entry {
            Entry::User(text) => text,
            Entry::Result { name, content, .. } => format!("Result of {name}:\n{content}"),
            Entry::Assistant { content, calls } => {
                let calls: Vec<String> = calls.iter().map(|(_, made)| call(made)).collect();
                entries.push(said(&match (calls.is_empty(), has_tools) {
                    (true, true) => format!("{NO_CALL} {content}"),
                    (true, false) => content,
                    (false, _) => format!("[{}]", calls.join(", ")),
                }));
                continue;
            }
        };
        // Many templates insist that the user and the assistant take turns.
        match entries.last_mut() {
            Some(Entry::User(earlier)) => *earlier += &format!("\n\n{told}"),
            _ => entries.push(Entry::User(told)),
        }
    }
    Prompt { system, tools: Vec::new(), entries, ..prompt }
}

pub fn call(call: &Call) -> String {
    let argument = |(name, value): (&String, &Value)| match value {
        Value::Bool(true) => format!("{name}=True"),
        Value::Bool(false) => format!("{name}=False"),
        _ => format!("{name}={value}"),
    };
    let arguments = match &call.arguments {
        Value::Object(arguments) => arguments.iter().map(argument).collect::<Vec<_>>().join(", "),
        unread => unread.as_str().unwrap_or_default().into(),
    };
    format!("{}({arguments})", call.name)
}

/// The answer, if the reply begins by saying that it makes no call.
pub fn after_no_call(reply: &str) -> Option<&str> {
    reply.trim_start().strip_prefix(NO_CALL).map(str::trim_start)
}

pub fn begins_a_call(reply: &str) -> bool {
    let mut reader = Reader::new(reply);
    reader.take(['[']).is_some() && reader.name().is_some() && reader.rest.starts_with('(')
}

/// What may be shown of a reply so far. It only ever grows.
pub fn in_prose(reply: &str) -> &str {
    after_no_call(reply).unwrap_or(if reply.trim_start().starts_with('[') { "" } else { reply.trim_start() })
}
