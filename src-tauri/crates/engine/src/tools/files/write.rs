//! The `write_file` tool. The extension decides what is made of the text.

use deskhand_documents::csv::for_excel;
use deskhand_documents::write::{self, Draft};
use deskhand_protocol::{Fault, text};
use serde_json::{Value, json};

use super::save;
use crate::Result;
use crate::documents::wording;
use crate::reach::Reach;
use crate::tools::Step;
use crate::tools::built_in::{BuiltIn, Does, argument, path, strict_schema};

/// Text under one of these names would be a damaged file.
const BINARY: [&str; 17] = [
    "doc", "xls", "xlsm", "ppt", "pptx", "pdf", "odt", "ods", "wps", "et", "dps", "zip", "png", "jpg",
    "jpeg", "db", "sqlite",
];

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "write_file",
        title: text!("Save a file", "保存文件"),
        description: "Save a file: text, .docx from Markdown, or .xlsx from CSV.",
        schema: strict_schema(json!({"path": "", "content": ""}), &["path", "content"]),
        label: |arguments| {
            let path = path(arguments);
            text!("Saving {path}", "保存 {path}")
        },
        does: Does::Change(|arguments, scope| scope.plan(arguments, plan)),
    }
}

fn plan(arguments: &Value, reach: &Reach) -> Result<Step<'static>> {
    let (file, content) = (reach.resolve(argument(arguments, "path"))?, argument(arguments, "content"));
    let bytes = match &*file.extension() {
        "docx" => write::docx(content),
        "xlsx" => write::xlsx(&write::rows(content)),
        "eml" => write::eml(&Draft::parse(content)),
        "csv" if content.trim_start().starts_with(['|', '`']) => Ok(write::csv(&write::rows(content))),
        "csv" | "tsv" => Ok(for_excel(content).into()),
        other if BINARY.contains(&other) => return Err(Fault::cannot_write(file.shown)),
        _ => Ok(content.into()),
    };
    let bytes = bytes.map_err(|error| wording::fault(&file.shown, error))?;
    save::whole(file, bytes)
}
