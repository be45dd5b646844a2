//! The `write_file` tool. A new document needs no approval; anything else does.

use deskhand_protocol::{Fault, Source, Text, text};
use serde_json::{Value, json};

use super::Workspace;
use super::workspace::Place;
use crate::tools::built_in::{BuiltIn, argument};
use crate::tools::{Output, Scope, excerpt};
use crate::{Result, disk};

/// Kinds that do nothing when opened. A list of the dangerous ones could never be complete.
const DOCUMENTS: [&str; 8] = ["txt", "md", "markdown", "csv", "tsv", "json", "log", "eml"];
/// Text under one of these names would be a damaged file.
const BINARY: [&str; 18] = [
    "doc", "docx", "xls", "xlsx", "xlsm", "ppt", "pptx", "pdf", "odt", "ods", "wps", "et", "dps", "zip",
    "png", "jpg", "jpeg", "db",
];

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "write_file",
        title: text!("Save a file", "保存文件"),
        description: "Save a text file.",
        schema: json!({
            "type": "object",
            "properties": {"path": {"type": "string"}, "content": {"type": "string"}},
            "required": ["path", "content"],
        }),
        label: |arguments| {
            let path = excerpt(argument(arguments, "path"));
            text!("Saving {path}", "保存 {path}")
        },
        guard: Some(question),
        run,
    }
}

fn question(arguments: &Value, scope: &Scope) -> Result<Option<Text>> {
    let (file, kind) = target(arguments, scope)?;
    let path = &file.shown;
    // Other programs take their settings, and so their commands, from hidden files and folders.
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    Ok(if file.real.exists() {
        Some(text!("Replace everything in {path}?", "要替换 {path} 的全部内容吗？"))
    } else if is_hidden || !DOCUMENTS.contains(&kind.as_str()) {
        Some(text!(
            "Create {path}? A file of this kind may run commands.",
            "要创建 {path} 吗？这类文件可能会执行命令。"
        ))
    } else {
        None
    })
}

fn run(arguments: &Value, scope: &Scope) -> Result<Output> {
    let (file, kind) = target(arguments, scope)?;
    let content = argument(arguments, "content");
    let for_excel = matches!(&*kind, "csv" | "tsv").then(|| deskhand_documents::csv::for_excel(content));
    file.real.parent().map(disk::create_folder).transpose()?;
    // Without approval, a file that has appeared since the check is still not replaced.
    let mode = if scope.approved { disk::Mode::Replace } else { disk::Mode::Create };
    disk::write(&file.real, for_excel.as_deref().unwrap_or(content).as_bytes(), mode)?;
    Ok(Output {
        text: format!("Saved {}", file.shown),
        summary: Some(text!("saved", "已保存")),
        sources: vec![Source { file: Some(file.shown), detail: text!("saved", "已保存") }],
        notices: Vec::new(),
    })
}

/// The file, and its extension in lower case.
fn target(arguments: &Value, scope: &Scope) -> Result<(Place, String)> {
    let file = Workspace::open(&scope.workspace, &scope.config)?.resolve(argument(arguments, "path"))?;
    let kind = file.real.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if file.real.exists() && !file.real.is_file() {
        Err(Fault::not_a_file(file.shown))
    } else if !file.shown.split('/').all(is_portable) {
        Err(Fault::bad_file_name(file.shown))
    } else if BINARY.contains(&kind.as_str()) {
        Err(Fault::not_text(file.shown))
    } else {
        Ok((file, kind))
    }
}

/// Windows' rules hold everywhere, because files travel. A mark that reverses the writing
/// direction could disguise a name in the question.
fn is_portable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    let is_barred = |character: char| {
        character.is_control()
            || "<>:\"|?*".contains(character)
            || ('\u{202a}'..='\u{202e}').contains(&character)
    };
    !is_device && !name.ends_with(['.', ' ']) && !name.contains(is_barred)
}
