//! The `list_files` tool.

use deskhand_protocol::{Fault, text};
use serde_json::{Value, json};

use super::Workspace;
use crate::Result;
use crate::tools::built_in::{BuiltIn, argument};
use crate::tools::{Output, Scope, excerpt};

/// A tree with no more entries than this is listed whole, which saves the model a step for each folder.
const WHOLE_TREE: usize = 60;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "list_files",
        title: text!("List files", "列出文件"),
        description: "List the user's files.",
        schema: json!({"type": "object", "properties": {"path": {"type": "string"}}}),
        label: |arguments| match excerpt(argument(arguments, "path").trim_matches(['.', '/'])) {
            folder if folder.is_empty() => text!("Looking in the work folder", "查看工作文件夹"),
            folder => text!("Looking in {folder}", "查看 {folder}"),
        },
        guard: None,
        run,
    }
}

fn run(arguments: &Value, scope: &Scope) -> Result<Output> {
    let workspace = Workspace::open(&scope.workspace, &scope.config)?;
    let path = argument(arguments, "path");
    let folder = workspace.resolve(if path == "/" { "" } else { path })?;
    if !folder.real.exists() {
        return Err(Fault::file_missing(&folder.shown));
    }
    let is_small = workspace.walk(&folder, usize::MAX).nth(WHOLE_TREE).is_none();
    let entries = workspace.walk(&folder, if is_small { usize::MAX } else { 1 });
    let names: Vec<String> =
        entries.map(|(place, _)| place.shown + if place.real.is_dir() { "/" } else { "" }).collect();
    let count = names.len();
    Ok(Output {
        text: if names.is_empty() { "The folder is empty.".into() } else { names.join("\n") },
        summary: Some(if count == 1 {
            text!("1 item", "1 项")
        } else {
            text!("{count} items", "{count} 项")
        }),
        ..Output::default()
    })
}
