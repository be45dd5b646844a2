//! Read-only SQL. The first table is `data`; each also goes by its sheet's name, and each file's
//! first by the file's. Where names clash, there are `table_1`, `table_2` and so on.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};

use super::database::{Database, Stored, fault};
use super::{Answer, Query, Show, quoted};
use crate::{Error, Result};

pub fn run(database: &mut Database, sql: &str, query: &Query) -> Result<Answer> {
    let lower = sql.to_lowercase();
    let is_mentioned = |name: &str| {
        lower.match_indices(&name.to_lowercase()).any(|(start, found)| {
            let is_word = |sign: char| sign.is_alphanumeric() || sign == '_';
            !lower[..start].ends_with(is_word) && !lower[start + found.len()..].starts_with(is_word)
        })
    };
    let names = names(database);
    for (table, name) in names
        .iter()
        .filter(|(table, name)| (table.is_copy || *name != table.shape.name) && is_mentioned(name))
    {
        let column = |field: super::view::Field| {
            let value = if is_mentioned(&field.column.name) { field.value()? } else { field.lenient_value() };
            Ok(format!("{value} AS {}", quoted(&field.column.name)))
        };
        let columns = table.fields("t").into_iter().map(column).collect::<Result<Vec<_>>>()?.join(", ");
        let view =
            format!("CREATE TEMP VIEW {} AS SELECT {columns} FROM {} AS t", quoted(name), table.source);
        database.connection.execute(&view, []).map_err(fault)?;
    }

    let read = Arc::new(Mutex::new(BTreeSet::new()));
    let record = read.clone();
    let only_reading = move |context: AuthContext| match context.action {
        AuthAction::Read { table_name, .. } => {
            let name = format!("{}.{}", context.database_name.unwrap_or_default(), quoted(table_name));
            record.lock().map(|mut read| read.insert(name)).ok();
            Authorization::Allow
        }
        AuthAction::Select | AuthAction::Function { .. } | AuthAction::Recursive => Authorization::Allow,
        AuthAction::Pragma { pragma_name: "table_info", .. } => Authorization::Allow,
        _ => Authorization::Deny,
    };
    let known = known_tables(&names);
    database.connection.authorizer(Some(only_reading)).map_err(fault)?;
    let mut answer = database.fetch(sql, query.offset, query.limit).map_err(|error| match error {
        Error::Unfit(cause) if cause.contains("no such") || cause.contains("syntax error") => {
            Error::Unfit(format!("{cause}. The tables are: {known}"))
        }
        other => other,
    })?;
    if answer.columns.is_empty() {
        return Err(Error::Unfit("Write one SELECT statement.".into()));
    }

    if query.show != Show::Result {
        (answer.rows, answer.total) = (Vec::new(), 0);
    }

    let read = read.lock().map(|read| read.clone()).unwrap_or_default();
    let selects_all = lower.replace("(*)", "").contains('*');
    for table in database.tables.iter().filter(|table| read.iter().any(|name| table.source.ends_with(name))) {
        let columns = table.shape.columns.iter().map(|column| column.name.clone());
        answer
            .tables
            .push(database.used(table, columns.filter(|name| selects_all || is_mentioned(name)).collect()));
    }
    Ok(answer)
}

/// Every name of every table. The tables of a database keep their own.
fn names(database: &Database) -> Vec<(&Stored, String)> {
    let own =
        database.tables.iter().filter(|table| !table.is_copy).map(|table| (table, table.shape.name.clone()));
    let main = database.tables.first().map(|table| (table, "data".to_owned()));
    let by_file = database.tables.iter().map(|table| (table, database.stems[table.file].clone()));
    let by_sheet = database.tables.iter().map(|table| (table, table.shape.name.clone()));
    let by_both = database.tables.iter().filter(|table| table.file > 0 && !table.shape.name.is_empty());
    let by_both =
        by_both.map(|table| (table, format!("{}_{}", database.stems[table.file], table.shape.name)));
    let mut taken = HashSet::from([String::new()]);
    own.chain(main)
        .chain(by_sheet)
        .chain(by_file)
        .chain(by_both)
        .chain(database.tables.iter().zip(1..).map(|(table, number)| (table, format!("table_{number}"))))
        .filter(|(_, name)| taken.insert(name.to_lowercase()))
        .collect()
}

fn known_tables(names: &[(&Stored, String)]) -> String {
    let mut seen = HashSet::new();
    let tables =
        names.iter().filter(|(table, _)| seen.insert(&table.source)).take(20).map(|(table, name)| {
            let columns: Vec<String> =
                table.shape.columns.iter().map(|column| quoted(&column.name)).collect();
            format!("{}({})", quoted(name), columns.join(", "))
        });
    tables.collect::<Vec<_>>().join("; ")
}
