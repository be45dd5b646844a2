//! Computes on tables. Plans and SQL both run on SQLite, over copies that are kept by the content
//! of the file, so that only the first query pays for reading it. Sums are exact in decimals.

mod cache;
mod choose;
mod compare;
mod database;
mod exact;
mod filter;
mod join;
mod plan;
mod sql;
mod view;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::compare::Comparison;
use self::database::Database;
pub use self::database::shown;
pub use self::plan::{Operation, Plan};
use crate::Result;
use crate::read::{Part, Position};
use crate::table::Shape;

/// A query that runs longer is stopped.
pub const SECONDS: u64 = 30;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Query {
    /// The first is the main one.
    pub files: Vec<PathBuf>,
    /// The folder for the copies.
    pub cache: PathBuf,
    pub ask: Ask,
    pub show: Show,
    /// Which of the result's rows to give.
    pub offset: u64,
    pub limit: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Ask {
    /// Only the shapes of the tables.
    Describe,
    Plan(Plan),
    Sql(String),
    /// The first file with the last.
    Compare(Comparison),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Show {
    Result,
    /// The rows that a plan used, each after its number.
    RowsUsed,
    /// Those that passed its filter but have no value to use, in the same form. SQL has none.
    RowsWithoutValue,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    pub total: u64,
    /// The tables that were read.
    pub tables: Vec<Used>,
    /// Set for a plan.
    pub working: Option<Working>,
    /// Changes when any of the files does.
    pub version: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Used {
    /// A place among the query's files.
    pub file: usize,
    pub shape: Shape,
    /// The names of the columns that the result rests on.
    pub columns: Vec<String>,
    /// The file's tables that were not read.
    pub others: Vec<String>,
    /// Some of those have the same columns.
    pub has_others_like_it: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Working {
    pub column: Option<String>,
    pub unit: Option<String>,
    pub groups: Vec<String>,
    pub is_by_time: bool,
    /// As it was understood.
    pub filter: Option<String>,
    pub rows_used: u64,
    /// Rows that pass the filter, but have no value in the column.
    pub rows_without_value: u64,
    pub join: Option<Joined>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Joined {
    pub on: String,
    /// Rows of the main table with no counterpart. They are kept.
    pub unmatched: u64,
}

pub fn run(query: &Query) -> Result<Answer> {
    let mut database = Database::open(&query.files, &query.cache)?;
    let answer = match &query.ask {
        Ask::Describe => Answer {
            tables: database.tables.iter().map(|table| database.used(table, Vec::new())).collect(),
            ..Answer::default()
        },
        Ask::Plan(plan) => plan::run(&database, plan, query)?,
        Ask::Compare(comparison) => compare::run(&database, comparison, query)?,
        Ask::Sql(text) => sql::run(&mut database, text, query)?,
    };
    Ok(Answer { version: database.version, ..answer })
}

/// The tables of a SQLite file as text, each with its first rows.
pub(crate) fn database_parts(path: &Path) -> Result<Vec<Part>> {
    const ROWS: u64 = 1000;
    let database = Database::open(&[path.into()], Path::new(""))?;
    let part = |table: &database::Stored| {
        let start = database.fetch(&format!("SELECT * FROM {} LIMIT {ROWS}", table.source), 0, ROWS)?;
        let rows = start.rows.iter().map(|row| row.iter().map(shown).collect());
        let mut text: String = std::iter::once(start.columns.clone())
            .chain(rows)
            .map(|cells| format!("|{}|\n", cells.join("|")))
            .collect();
        text.extend(
            (table.shape.rows > ROWS)
                .then(|| format!("[Only the first {ROWS} of {} rows.]\n", table.shape.rows)),
        );
        Ok(Part { position: Position::Sheet(table.shape.name.clone()), text })
    };
    database.tables.iter().map(part).collect()
}

/// A name in SQL.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Text in SQL.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', ""))
}
