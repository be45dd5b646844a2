//! The `read_file` tool. It gives as many whole lines as the model has room for, and says which.

use deskhand_protocol::{Code, Fault, Source, text};
use serde_json::{Value, json};

use super::Workspace;
use crate::tools::built_in::{BuiltIn, argument};
use crate::tools::{Output, Scope, excerpt};
use crate::{Result, tokens};

/// For the line that says how to read on.
const NOTE_TOKENS: usize = 60;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "read_file",
        title: text!("Read a file", "读取文件"),
        description: "Read a text file.",
        schema: json!({
            "type": "object",
            "properties": {"path": {"type": "string"}, "from_line": {"type": "integer"}},
            "required": ["path"],
        }),
        label: |arguments| {
            let path = excerpt(argument(arguments, "path"));
            text!("Reading {path}", "读取 {path}")
        },
        guard: None,
        run,
    }
}

fn run(arguments: &Value, scope: &Scope) -> Result<Output> {
    let workspace = Workspace::open(&scope.workspace, &scope.config)?;
    let file = workspace.resolve(argument(arguments, "path"))?;
    let whole = file.read_text().map_err(|fault| with_other_names(fault, &workspace))?;
    let total = whole.lines().count();
    let first = (arguments["from_line"].as_f64().unwrap_or(1.0) as usize).max(1);
    if first > total.max(1) {
        return Err(Fault::bad_arguments().because(format!("from_line: the file has only {total} lines")));
    }
    let start: usize = whole.split_inclusive('\n').take(first - 1).map(str::len).sum();
    let part = whole_lines(&whole[start..], scope.room.saturating_sub(NOTE_TOKENS));
    let last = first - 1 + part.lines().count();

    let mut output = Output {
        text: if total == 0 { "The file is empty.".into() } else { part.into() },
        ..Output::default()
    };
    let mut detail =
        if total == 1 { text!("1 line", "1 行") } else { text!("{total} lines", "{total} 行") };
    if part.len() < whole.len() {
        detail = text!("lines {first}–{last} of {total}", "第 {first}–{last} 行，共 {total} 行");
    }
    if last < total {
        output.text +=
            &format!("[Only lines {first}-{last} of {total}. For more, use from_line {}.]", last + 1);
        output.notices.push(Fault::partly_read(&file.shown, first, last, total));
    }
    output.summary = Some(detail.clone());
    output.sources.push(Source { file: Some(file.shown), detail });
    Ok(output)
}

/// The lines that fit, and at least one. The runner cuts a single line that is too long.
fn whole_lines(text: &str, room: usize) -> &str {
    let fitting = tokens::prefix(text, room);
    if fitting.len() == text.len() {
        return text;
    }
    fitting.rfind('\n').or_else(|| text.find('\n')).map_or(text, |end| &text[..=end])
}

/// Naming what is there saves the model a step.
fn with_other_names(fault: Fault, workspace: &Workspace) -> Fault {
    let Some(root) = workspace.resolve("").ok().filter(|_| fault.code == Code::FileMissing) else {
        return fault;
    };
    let files = workspace.walk(&root, 3).filter(|(_, entry)| entry.file_type().is_file());
    match files.map(|(place, _)| place.shown).take(20).collect::<Vec<_>>() {
        names if names.is_empty() => fault,
        names => fault.because(format!("Files there include: {}", names.join(", "))),
    }
}
