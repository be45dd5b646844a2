//! The `compare_tables` tool. It is seldom needed, so the model is told of it only by a skill that names it.

use deskhand_documents::query::{Ask, Comparison};
use deskhand_protocol::text;
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::Result;
use crate::tools::built_in::{BuiltIn, Does, argument, given, path, strict_schema};
use crate::tools::{Output, Scope, excerpt};

pub const NAME: &str = "compare_tables";

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: NAME,
        title: text!("Compare two tables", "对比两个表格"),
        description: "List how two sheets differ.",
        schema: strict_schema(
            json!({"path": "", "other": "", "sheet": "", "other_sheet": "", "key": ""}),
            &["path", "other"],
        ),
        label: |arguments| {
            let (path, other) = (path(arguments), excerpt(argument(arguments, "other")));
            text!("Comparing {path} with {other}", "对比 {path} 和 {other}")
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let mut files = vec![
        scope.find(argument(&arguments, "path")).await?,
        scope.find(argument(&arguments, "other")).await?,
    ];
    files.dedup_by(|one, other| one.real == other.real);
    let sheets = ["sheet", "other_sheet"].map(|name| given(&arguments, name));
    super::run(files, Ask::Compare(Comparison { sheets, key: given(&arguments, "key") }), scope).await
}
