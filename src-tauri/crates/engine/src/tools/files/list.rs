//! The `list_files` tool.

use deskhand_protocol::{Fault, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::documents::wording::counted;
use crate::reach::{Place, Reach};
use crate::tools::built_in::{BuiltIn, Does, argument, path, schema};
use crate::tools::{Output, Scope};
use crate::{Result, disk};

/// A tree with no more entries than this is listed whole, which saves the model a step for each folder.
const WHOLE_TREE: usize = 60;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "list_files",
        title: text!("List files", "列出文件"),
        description: "List the user's files.",
        schema: schema(json!({"path": ""}), &[]),
        label: |arguments| match path(arguments).trim_matches(['.', '/']) {
            "" => text!("Looking in the work folder", "查看工作文件夹"),
            folder => text!("Looking in {folder}", "查看 {folder}"),
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let reach = scope.reach().await?;
    let names = disk::blocking(move || names(&reach, argument(&arguments, "path"))).await?;
    let text = if names.is_empty() { "The folder is empty.".into() } else { names.join("\n") };
    Ok(Output::new(text, counted(names.len(), "item", "项")))
}

fn names(reach: &Reach, path: &str) -> Result<Vec<String>> {
    let folder = reach.resolve(if path == "/" { "" } else { path })?;
    if !folder.real.exists() {
        return Err(Fault::file_missing(&folder.shown));
    }
    let is_small = reach.walk(&folder, usize::MAX).nth(WHOLE_TREE).is_none();
    let inside = reach.walk(&folder, if is_small { usize::MAX } else { 1 }).map(|(place, _)| place);
    let beside = reach.origins().into_iter().skip(1).filter(|_| folder.shown == ".");
    Ok(inside
        .chain(beside)
        .map(|Place { real, shown }| shown + if real.is_dir() { "/" } else { "" })
        .collect())
}
