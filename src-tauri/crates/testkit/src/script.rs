//! What the scripted model does, and how that looks in each dialect.

use serde::Deserialize;
use serde_json::{Value, json};

/// A reply is a list of these. It ends properly unless its last step says otherwise.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Say(String),
    Think(String),
    /// A string for the arguments is sent as it is, in the OpenAI dialect.
    Call(String, Value),
    /// A token that the server holds back, as Ollama does inside a tool call.
    Hold(String),
    /// Waits for `release`.
    Gate,
    /// Waits for some milliseconds.
    Pause(u64),
    /// An error inside the stream.
    Fail(String),
    /// The stream just stops.
    Cut,
    /// The reply ends at its length limit.
    Limit,
    /// An HTTP error in place of a stream.
    Refuse(u16, String),
}

pub fn say(text: &str) -> Step {
    Step::Say(text.into())
}

pub fn call(name: &str, arguments: Value) -> Step {
    Step::Call(name.into(), arguments)
}

/// The text for a step or, without one, for a proper end.
pub fn ollama(step: Option<&Step>) -> String {
    let done = |reason| json!({"message": {"content": ""}, "done": true, "done_reason": reason, "prompt_eval_count": 41});
    let line = match step {
        None => done("stop"),
        Some(Step::Limit) => done("length"),
        Some(Step::Say(text)) => json!({"message": {"role": "assistant", "content": text}, "done": false}),
        Some(Step::Think(text)) => json!({"message": {"content": "", "thinking": text}}),
        Some(Step::Hold(token)) => json!({"message": {"content": ""}, "logprobs": [{"token": token}]}),
        Some(Step::Call(name, arguments)) => {
            json!({"message": {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}})
        }
        Some(Step::Fail(words)) => json!({"error": words}),
        Some(Step::Gate | Step::Pause(_) | Step::Cut | Step::Refuse(..)) => return String::new(),
    };
    format!("{line}\n")
}

pub fn openai(step: Option<&Step>, index: usize) -> String {
    let delta = |delta: Value| {
        format!("data: {}\r\n\r\n", json!({"choices": [{"delta": delta, "finish_reason": null}]}))
    };
    let done = |reason| {
        let usage = json!({"choices": [], "usage": {"prompt_tokens": 41}});
        format!(
            "data: {}\n\n: a comment\n\ndata: {usage}\n\ndata: [DONE]\n\n",
            json!({"choices": [{"finish_reason": reason}]})
        )
    };
    match step {
        None => done("stop"),
        Some(Step::Limit) => done("length"),
        Some(Step::Say(text)) => delta(json!({"content": text})),
        Some(Step::Think(text)) => delta(json!({"reasoning_content": text})),
        Some(Step::Call(name, arguments)) => {
            let written = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
            let start = json!({"index": index, "id": format!("call_{index}"), "function": {"name": name}});
            let rest = written
                .chars()
                .map(|character| json!({"index": index, "function": {"arguments": character}}));
            std::iter::once(start).chain(rest).map(|part| delta(json!({"tool_calls": [part]}))).collect()
        }
        Some(Step::Fail(words)) => format!("data: {}\n\n", json!({"error": {"message": words}})),
        Some(Step::Hold(_) | Step::Gate | Step::Pause(_) | Step::Cut | Step::Refuse(..)) => String::new(),
    }
}
