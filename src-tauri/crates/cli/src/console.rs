//! The terminal. Results go to standard output, and everything else to standard error.

use std::io::{IsTerminal, Write, stderr, stdin, stdout};

use deskhand_engine::Engine;
use deskhand_protocol::{Code, Decision, Form, Question, Request, ToolCall, text};
use serde::Serialize;
use serde_json::{Map, Value};

pub fn print(text: &str) {
    write(stdout(), text);
}

pub fn print_line(text: &str) {
    print(&format!("{}\n", text.strip_suffix('\n').unwrap_or(text)));
}

pub fn print_json(value: &impl Serialize) {
    print_line(&serde_json::to_string_pretty(value).unwrap_or_default());
}

pub fn note(text: &str) {
    write(stderr(), &format!("{text}\n"));
}

/// Rewrites one line of passing news, which only a person is shown. Empty text clears it.
pub fn progress(text: &str) {
    if stderr().is_terminal() {
        write!(stderr(), "\r{:50}\r{}", "", printable(text).replace('\n', " ")).ok();
    }
}

/// A closed pipe is not an error: the reader has what it wanted.
fn write(mut stream: impl Write + IsTerminal, text: &str) {
    let text = if stream.is_terminal() { printable(text) } else { text.into() };
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush()).ok();
}

/// Keeps text from models and files from steering the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}

/// Asks the user whether a call may run. Anything but a clear yes is a no.
pub async fn approve(engine: &Engine, call: &ToolCall) {
    let language = engine.language();
    let Some(Question { text, changes, once_only }) = &call.question else { return };
    let changes: String = changes
        .iter()
        .map(|change| format!("\n  {}: {} → {}", change.place, change.before, change.after))
        .collect();
    let details = if changes.is_empty() { format!("\n{:#}", call.arguments) } else { changes };
    let choices = match once_only {
        true => text!("[y] yes  [N] no: ", "[y] 允许  [N] 拒绝："),
        false => text!(
            "[y] once  [c] this chat  [a] always  [N] no: ",
            "[y] 仅此一次  [c] 本次对话  [a] 始终允许  [N] 拒绝："
        ),
    };
    progress("");
    write(stderr(), &format!("{}{details}\n{}", text.get(language), choices.get(language)));
    let decision = match read_line().await.unwrap_or_default().trim().to_lowercase().as_str() {
        "y" | "yes" => Decision::Once,
        "c" => Decision::Chat,
        "a" => Decision::Always,
        _ => Decision::Deny,
    };
    // It fails only when the question has lapsed, which the call's result then says.
    engine.handle(Request::Decide { call_id: call.id, decision }).await.ok();
}

/// Asks for each field of a tool's form, until the answers fit. The end of input declines.
pub async fn fill(engine: &Engine, call_id: i64, form: &Form) {
    progress("");
    note(&form.message);
    loop {
        let values = enter(&form.schema).await;
        match engine.handle(Request::FillForm { call_id, values }).await {
            Err(fault) if fault.code == Code::BadValues => note(&fault.describe(engine.language())),
            _ => return,
        }
    }
}

async fn enter(schema: &Value) -> Option<Value> {
    let mut values = Map::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let hint = ["enum", "default", "type"].iter().find_map(|key| field.get(key)).unwrap_or(&Value::Null);
        write(stderr(), &format!("{} {hint}: ", field["title"].as_str().unwrap_or(name)));
        let line = read_line().await?;
        let typed = serde_json::from_str(&line).ok().filter(|_| field["type"] != "string");
        values.extend((!line.is_empty()).then(|| (name.clone(), typed.unwrap_or(line.into()))));
    }
    Some(values.into())
}

async fn read_line() -> Option<String> {
    tokio::task::spawn_blocking(|| stdin().lines().next()?.ok()).await.ok().flatten()
}
