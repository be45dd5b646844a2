//! Mends three slips of small models: leaving a call's last brace out, writing a call out as text,
//! and making one again along with the answer. Whatever rests on a guess at what was meant is mended
//! only for built-in tools that read.

use deskhand_protocol::Provider;
use serde_json::{Deserializer, Value};

use super::reply::Written;
use crate::model::Call;
use crate::tools::{Tool, Toolbox};

/// An answer with more braces than this is showing code or data.
const TRIES: usize = 8;

/// `made` are the calls of this turn so far.
pub fn mend(written: &mut Written, request: &str, made: &[Call], toolbox: &Toolbox) {
    if written.is_silent() {
        written.calls.extend(unclosed_call(&written.raw));
        return;
    }
    if written.calls.is_empty() {
        if let Some(call) = written_call(&written.content, request, toolbox) {
            (written.content, written.calls) = (String::new(), vec![call]);
        }
        return;
    }
    let only_reads = made.iter().all(|call| toolbox.find(&call.name).is_some_and(|tool| is_harmless(tool)));
    // Ollama passes on no text that follows a call, but it is there in the raw reply.
    let after_calls =
        written.raw.split("</tool_call>").skip(1).filter_map(|rest| rest.split("<tool_call>").next());
    let answer = after_calls.map(str::trim).max_by_key(|text| text.len()).unwrap_or_default();
    if only_reads && !answer.is_empty() && written.calls.iter().all(|call| made.contains(call)) {
        (written.content, written.calls) = (answer.into(), Vec::new());
    }
}

/// Ollama drops such a call without a word.
fn unclosed_call(raw: &str) -> Option<Call> {
    let inside = raw.split_once("<tool_call>")?.1.split_once("</tool_call>")?.0;
    let mut call: Value = serde_json::from_str(&format!("{inside}}}")).ok()?;
    Some(Call { name: call["name"].as_str()?.into(), arguments: call["arguments"].take() })
}

fn is_harmless(tool: &Tool) -> bool {
    tool.reads_only && tool.provider == Provider::BuiltIn
}

/// A user who names a tool in the `request` may be asking to see an example, which must not run.
fn written_call(reply: &str, request: &str, toolbox: &Toolbox) -> Option<Call> {
    let is_only_a_call =
        serde_json::from_str::<Value>(reply).is_ok_and(|whole| whole["arguments"].is_object());
    let tools = toolbox
        .tools
        .iter()
        .filter(|tool| is_harmless(tool) || (is_only_a_call && tool.provider == Provider::BuiltIn));
    let named: Vec<_> =
        tools.filter(|tool| reply.contains(&tool.name) && !request.contains(&tool.name)).collect();
    reply.match_indices('{').take(TRIES).find_map(|(start, _)| {
        let object: Value = Deserializer::from_str(&reply[start..]).into_iter().next()?.ok()?;
        named.iter().find_map(|tool| {
            let arguments = if object["name"] == tool.name { &object["arguments"] } else { &object };
            // Any object fits a tool that requires nothing, so that one must be named in it.
            let is_telling = object["name"] == tool.name || tool.input.json.get("required").is_some();
            Some(Call {
                name: tool.name.clone(),
                arguments: tool.input.check(arguments).ok().filter(|_| is_telling)?,
            })
        })
    })
}
