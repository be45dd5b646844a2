//! The `query_table` and `query_sqlite` tools, which compute over every row of a table.

pub mod again;
pub mod compare;
mod report;

use deskhand_documents::query::{Ask, Plan, Query, Show};
use deskhand_protocol::{Fault, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::built_in::{BuiltIn, Does, argument, given, path, strict_schema};
use super::{Output, Scope};
use crate::documents::Reader;
use crate::reach::Place;
use crate::{Result, disk};

/// As many as the chat shows. Saving a table runs its query again, for all of them.
const ROWS_KEPT: u64 = 200;

pub fn plan_tool() -> BuiltIn {
    BuiltIn {
        name: "query_table",
        title: text!("Compute on a table", "表格计算"),
        description: "Exact figures or rows from a spreadsheet or CSV.",
        schema: strict_schema(
            json!({
                "path": "",
                "operation": {"type": "string", "enum": ["sum", "count", "distinct", "average", "min", "max", "list"]},
                "column": "",
                "where": "Only rows like: city = Paris and date >= 2030-01",
                "group_by": "",
                "top": {"type": "integer"},
                "sheet": "",
                "join": "A second file",
                "join_sheet": "",
                "on": "",
            }),
            &["path", "operation"],
        ),
        label,
        does: Does::Read(|arguments, scope| run_plan(arguments, scope).boxed()),
    }
}

pub fn sql_tool() -> BuiltIn {
    BuiltIn {
        name: "query_sqlite",
        title: text!("Query with SQL", "SQL 查询"),
        description: "Run SELECT on a database, or on a sheet as table data.",
        schema: strict_schema(
            json!({"path": "", "sql": "", "with": {"type": "array", "items": {"type": "string"}, "description": "More files"}}),
            &["path", "sql"],
        ),
        label,
        does: Does::Read(|arguments, scope| run_sql(arguments, scope).boxed()),
    }
}

fn label(arguments: &Value) -> deskhand_protocol::Text {
    let path = path(arguments);
    text!("Computing on {path}", "计算 {path}")
}

async fn run_plan(mut arguments: Value, scope: &Scope) -> Result<Output> {
    // Small models put a test under `join`, which can only name a file or a sheet.
    if given(&arguments, "where").is_none() && argument(&arguments, "join").contains(['=', '<', '>']) {
        arguments["where"] = arguments["join"].take();
    }
    let (reach, path, join) =
        (scope.reach().await?, argument(&arguments, "path").to_owned(), given(&arguments, "join"));
    let (files, join_sheet) = disk::blocking(move || {
        let main = reach.find(&path)?;
        Ok(match join.as_ref().map(|join| (join.contains('.'), reach.find(join))) {
            // Without an extension, a name that is no other file is a sheet of this one.
            Some((has_extension, other))
                if has_extension || other.as_ref().is_ok_and(|other| other.real != main.real) =>
            {
                (vec![main, other?], None)
            }
            _ => (vec![main], join),
        })
    })
    .await?;
    let plan = Plan {
        sheet: given(&arguments, "sheet"),
        operation: serde_json::from_value(arguments["operation"].clone())
            .map_err(|error| Fault::bad_arguments().because(error))?,
        column: given(&arguments, "column"),
        filter: given(&arguments, "where"),
        group_by: given(&arguments, "group_by"),
        top: arguments["top"].as_i64().filter(|top| *top != 0),
        join_sheet: given(&arguments, "join_sheet").or(join_sheet),
        on: given(&arguments, "on"),
    };
    run(files, Ask::Plan(plan), scope).await
}

async fn run_sql(arguments: Value, scope: &Scope) -> Result<Output> {
    let (reach, sql) = (scope.reach().await?, argument(&arguments, "sql").to_owned());
    let files = disk::blocking(move || {
        let paths =
            std::iter::once(&arguments["path"]).chain(arguments["with"].as_array().into_iter().flatten());
        paths.map(|path| reach.find(path.as_str().unwrap_or_default())).collect()
    });
    run(files.await?, Ask::Sql(sql), scope).await
}

async fn run(files: Vec<Place>, ask: Ask, scope: &Scope) -> Result<Output> {
    let Scope { core, call_id, room, .. } = scope;
    let shown: Vec<String> = files.iter().map(|file| file.shown.clone()).collect();
    let paths = files.iter().map(|file| file.real.clone()).collect();
    let query = Query {
        files: paths,
        cache: core.config.tables_folder(),
        ask,
        show: Show::Result,
        offset: 0,
        limit: ROWS_KEPT,
    };
    let answer = Reader::new(&core.config).query(query.clone(), &shown.join(", ")).await?;
    core.store.add_query(*call_id, &query, &answer.version).await?;
    Ok(report::report(answer, &query.ask, &files, *room))
}
