//! The `search_files` tool: the lines, and the file names, that hold every word of the query.

use deskhand_protocol::{Fault, Source, text};
use serde_json::{Value, json};

use super::Workspace;
use crate::Result;
use crate::tools::built_in::{BuiltIn, argument};
use crate::tools::{Output, Scope, excerpt};

const SHOWN: usize = 30;
const LINE_CHARACTERS: usize = 240;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "search_files",
        title: text!("Search files", "搜索文件"),
        description: "Find words in the user's files.",
        schema: json!({"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}),
        label: |arguments| {
            let query = excerpt(argument(arguments, "query"));
            text!("Searching for “{query}”", "搜索“{query}”")
        },
        guard: None,
        run,
    }
}

/// A line with its number, or a file's name.
struct Hit {
    file: String,
    line: Option<(usize, String)>,
}

fn run(arguments: &Value, scope: &Scope) -> Result<Output> {
    let query = argument(arguments, "query").to_lowercase();
    let words: Vec<&str> = query.split_whitespace().collect();
    if words.is_empty() {
        return Err(Fault::bad_arguments().because("query: it is empty"));
    }
    let matches = |lower: &str| words.iter().all(|word| lower.contains(word));
    let workspace = Workspace::open(&scope.workspace, &scope.config)?;
    let root = workspace.resolve("")?;

    let (mut hits, mut total, mut unread) = (Vec::new(), 0, Vec::new());
    for (file, _) in workspace.walk(&root, usize::MAX).filter(|(place, _)| place.real.is_file()) {
        if scope.abandoned.is_cancelled() {
            return Err(Fault::cancelled());
        }
        let text = file.read_text().unwrap_or_else(|_| {
            unread.push(file.shown.clone());
            String::new()
        });
        let lower = text.to_lowercase();
        let lines = text.lines().zip(lower.lines()).zip(1..).filter(|((_, lower), _)| matches(lower));
        for line in matches(&file.shown.to_lowercase()).then_some(None).into_iter().chain(lines.map(Some)) {
            total += 1;
            if hits.len() < SHOWN {
                let line = line.map(|((line, lower), number)| (number, around(line, lower, words[0])));
                hits.push(Hit { file: file.shown.clone(), line });
            }
        }
    }
    Ok(report(&hits, total, &unread))
}

fn around(line: &str, lower: &str, word: &str) -> String {
    let (position, length) = (lower[..lower.find(word).unwrap_or(0)].chars().count(), line.chars().count());
    let start = position.saturating_sub(LINE_CHARACTERS / 3).min(length.saturating_sub(LINE_CHARACTERS));
    let part: String = line.chars().skip(start).take(LINE_CHARACTERS).collect();
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), part.trim(), mark(start + LINE_CHARACTERS < length))
}

fn report(hits: &[Hit], total: usize, unread: &[String]) -> Output {
    let describe = |hit: &Hit| match &hit.line {
        Some((number, line)) => format!("{}:{number}: {line}", hit.file),
        None => format!("{} (file name)", hit.file),
    };
    let mut lines: Vec<String> = hits.iter().map(describe).collect();
    if total == 0 {
        lines.push("Nothing was found. Try fewer or other words.".into());
    } else if total > hits.len() {
        lines.push(format!("[Only the first {} of {total} matches.]", hits.len()));
    }
    if !unread.is_empty() {
        let examples = unread[..unread.len().min(3)].join(", ");
        lines.push(format!(
            "[{} file(s) could not be read as text and were not searched, such as {examples}.]",
            unread.len()
        ));
    }
    let sources = hits.chunk_by(|one, next| one.file == next.file).filter_map(|hits| {
        let numbers: Vec<String> =
            hits.iter().filter_map(|hit| Some(hit.line.as_ref()?.0.to_string())).collect();
        let numbers = Some(numbers.join(", ")).filter(|numbers| !numbers.is_empty())?;
        Some(Source {
            file: Some(hits[0].file.clone()), detail: text!("line {numbers}", "第 {numbers} 行")
        })
    });
    Output {
        text: lines.join("\n"),
        summary: Some(if total == 1 {
            text!("1 match", "1 处")
        } else {
            text!("{total} matches", "{total} 处")
        }),
        sources: sources.collect(),
        notices: Vec::new(),
    }
}
