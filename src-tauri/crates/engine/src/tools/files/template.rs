//! The `fill_template` tool. The filled document is a new file, and the template stays as it is.

use deskhand_documents::bytes_of;
use deskhand_documents::edit::template;
use deskhand_protocol::{Fault, text};
use serde_json::{Value, json};

use super::save;
use crate::Result;
use crate::documents::wording;
use crate::reach::Reach;
use crate::tools::Step;
use crate::tools::built_in::{BuiltIn, Does, argument, given, pairs, path, strict_schema};

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "fill_template",
        title: text!("Fill in a template", "填写模板"),
        description: "Fill the placeholders of a Word template.",
        schema: strict_schema(
            json!({"path": "", "values": {"type": "object"}, "save_as": ""}),
            &["path", "values"],
        ),
        label: |arguments| {
            let path = path(arguments);
            text!("Filling in {path}", "填写 {path}")
        },
        does: Does::Change(|arguments, scope| scope.plan(arguments, plan)),
    }
}

fn plan(arguments: &Value, reach: &Reach) -> Result<Step<'static>> {
    let (form, values) = (reach.find(argument(arguments, "path"))?, pairs(arguments, "values"));
    let filled = bytes_of(&form.real).and_then(|bytes| template::fill(&bytes, &values));
    let filled = filled.map_err(|error| wording::fault(&form.shown, error))?;
    let file = match given(arguments, "save_as") {
        Some(name) => reach.resolve(&name)?,
        None => {
            let stem = form.real.file_stem().unwrap_or_default().to_string_lossy();
            let name = format!("{stem} {}", values.first().map_or("", |(_, value)| value));
            reach.place(save::free_path(&reach.resolve("")?.real, &name, "docx"))
        }
    };
    if file.extension() != "docx" {
        return Err(Fault::unfit(&file.shown).because("save_as must end in .docx"));
    }
    match save::current(&file)? {
        Some(before) if file.real == form.real => Ok(save::part(file, before, filled)),
        _ => save::whole(file, filled.bytes),
    }
}
