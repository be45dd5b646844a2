//! The `edit_file` tool, for text files and workbooks. All that it does not change stays as it is.

use deskhand_documents::edit::{text, workbook};
use deskhand_documents::kind::{self, Kind};
use deskhand_documents::{Error, write};
use deskhand_protocol::Fault;
use serde_json::{Value, json};

use super::save;
use crate::Result;
use crate::documents::wording;
use crate::reach::Reach;
use crate::tools::Step;
use crate::tools::built_in::{BuiltIn, Does, argument, given, pairs, path, strict_schema};

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "edit_file",
        title: deskhand_protocol::text!("Change a file", "修改文件"),
        description: "Add to or change a text file or workbook.",
        schema: strict_schema(
            json!({"path": "", "append": "Text, or CSV rows", "find": "", "replace": "", "cells": {"type": "object", "description": "Like B4: 12"}, "sheet": ""}),
            &["path"],
        ),
        label: |arguments| {
            let path = path(arguments);
            deskhand_protocol::text!("Changing {path}", "修改 {path}")
        },
        does: Does::Change(|arguments, scope| scope.plan(arguments, plan)),
    }
}

fn plan(arguments: &Value, reach: &Reach) -> Result<Step<'static>> {
    let file = reach.find(argument(arguments, "path"))?;
    let before = save::current(&file)?.ok_or_else(|| Fault::file_missing(&file.shown))?;
    let fault = |error| wording::fault(&file.shown, error);
    let (append, find, cells) =
        (argument(arguments, "append"), argument(arguments, "find"), pairs(arguments, "cells"));
    let (sheet, kind) = (given(arguments, "sheet"), kind::detect(&file.shown, &before).map_err(fault)?.kind);
    let is_text = matches!(kind, Kind::Text | Kind::Markdown | Kind::Csv | Kind::Json | Kind::Html);
    let edited = match (kind, !append.is_empty(), !find.is_empty(), !cells.is_empty()) {
        (Kind::Xlsx, true, false, false) => {
            workbook::add_rows(&before, sheet.as_deref(), &write::rows(append))
        }
        (Kind::Xlsx, false, false, true) => workbook::set_cells(&before, sheet.as_deref(), &cells),
        (Kind::Xlsx, ..) => Err(Error::Unfit("For a workbook, give either append or cells.".into())),
        _ if !is_text => return Err(Fault::cannot_edit(&file.shown)),
        (_, true, false, false) => text::append(&before, append, kind == Kind::Csv),
        (_, false, true, false) if arguments["replace"].is_string() => {
            text::replace(&before, find, argument(arguments, "replace"), kind == Kind::Csv)
        }
        _ => Err(Error::Unfit("For a text file, give either append, or find and replace.".into())),
    };
    let edited = edited.map_err(fault)?;
    Ok(save::part(file, before, edited))
}
