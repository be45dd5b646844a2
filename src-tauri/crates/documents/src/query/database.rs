//! One connection on which all the files of a query are open, none of them for writing.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use serde_json::Value;

use super::{Answer, SECONDS, Used, cache, exact, quoted};
use crate::sheet::{Cell, tidy};
use crate::table::{Column, Holds, Shape, date};
use crate::{Error, Result};

pub struct Database {
    pub connection: Connection,
    pub tables: Vec<Stored>,
    /// Each file's name without its extension.
    pub stems: Vec<String>,
    pub version: String,
}

#[derive(Clone)]
pub struct Stored {
    pub file: usize,
    /// Its name in SQL.
    pub source: String,
    pub shape: Shape,
    /// It is our copy of a sheet, and not a table in the user's own database.
    pub is_copy: bool,
}

impl Database {
    pub fn open(files: &[PathBuf], cache: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_in_memory_with_flags(flags).map_err(fault)?;
        // Otherwise a misspelt "column" is taken for text, and its sum is zero.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false).map_err(fault)?;
        connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY").map_err(fault)?;
        exact::install(&connection).map_err(fault)?;
        let mut database = Self { connection, tables: Vec::new(), stems: Vec::new(), version: String::new() };
        files.iter().try_for_each(|file| database.attach(file, cache))?;

        let deadline = Instant::now() + Duration::from_secs(SECONDS);
        database
            .connection
            .progress_handler(100_000, Some(move || Instant::now() > deadline))
            .map_err(fault)?;
        Ok(database)
    }

    fn attach(&mut self, path: &Path, cache: &Path) -> Result<()> {
        let (file, mut start) = (self.stems.len(), [0; 16]);
        self.stems.push(path.file_stem().unwrap_or_default().to_string_lossy().into());
        let is_copy = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_err()
            || start != *b"SQLite format 3\0";
        let source = if is_copy {
            cache::copy_of(&crate::file_name(path), &crate::bytes_of(path)?, cache)?
        } else {
            path.into()
        };
        self.version += &match is_copy {
            true => source.file_name().unwrap_or_default().to_string_lossy().split('-').take(1).collect(),
            false => format!("{:?}", path.metadata().and_then(|metadata| metadata.modified()).ok()),
        };
        self.connection
            .execute(&format!("ATTACH ? AS f{file}"), [source.to_string_lossy()])
            .map_err(Error::damaged)?;

        let shapes = if is_copy { self.copied_shapes(file) } else { self.own_shapes(file) };
        for (index, shape) in shapes?.into_iter().enumerate() {
            let name = if is_copy { cache::table_name(index) } else { quoted(&shape.name) };
            self.tables.push(Stored { file, source: format!("f{file}.{name}"), shape, is_copy });
        }
        match self.tables.last() {
            Some(table) if table.file == file => Ok(()),
            _ => Err(Error::Unfit(format!("{} holds no table.", crate::file_name(path)))),
        }
    }

    fn copied_shapes(&self, file: usize) -> Result<Vec<Shape>> {
        serde_json::from_str(&self.texts(&format!("SELECT json FROM f{file}._shapes"))?.concat())
            .map_err(Error::storage)
    }

    fn own_shapes(&self, file: usize) -> Result<Vec<Shape>> {
        let names = format!(
            "SELECT name FROM f{file}.sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite%'"
        );
        let shape = |(part, name): (usize, String)| {
            let source = format!("f{file}.{}", quoted(&name));
            let start = self.fetch(&format!("SELECT * FROM {source} LIMIT 200"), 0, u64::MAX)?;
            let columns = start
                .columns
                .iter()
                .enumerate()
                .map(|(place, name)| own_column(name, start.rows.iter().map(|row| &row[place])));
            Ok(Shape {
                name,
                part,
                columns: columns.collect(),
                rows: self.count(&format!("count(*) FROM {source}"))?,
                ..Shape::default()
            })
        };
        self.texts(&names)
            .map_err(|error| Error::damaged(format!("{error:?}")))?
            .into_iter()
            .enumerate()
            .map(shape)
            .collect()
    }

    pub fn used(&self, table: &Stored, columns: Vec<String>) -> Used {
        let others = self
            .tables
            .iter()
            .filter(|other| other.file == table.file && !table.source.contains(&other.source));
        Used {
            file: table.file,
            shape: table.shape.clone(),
            columns,
            has_others_like_it: others.clone().any(|other| other.shape.is_like(&table.shape)),
            others: others.map(|other| other.shape.name.clone()).collect(),
        }
    }

    pub fn fetch(&self, sql: &str, offset: u64, limit: u64) -> Result<Answer> {
        let mut statement = self.connection.prepare(sql).map_err(fault)?;
        let mut answer =
            Answer { columns: statement.column_names().map(Into::into).collect(), ..Answer::default() };
        let mut rows = statement.query([]).map_err(fault)?;
        while let Some(row) = rows.next().map_err(fault)? {
            if answer.total >= offset && answer.total - offset < limit {
                answer
                    .rows
                    .push((0..answer.columns.len()).map(|place| json(row.get_ref_unwrap(place))).collect());
            }
            answer.total += 1;
        }
        Ok(answer)
    }

    /// The first column of each row.
    pub fn texts(&self, sql: &str) -> Result<Vec<String>> {
        Ok(self.fetch(sql, 0, u64::MAX)?.rows.iter().map(|row| shown(&row[0])).collect())
    }

    /// `rest` is a statement without its `SELECT`.
    pub fn count(&self, rest: &str) -> Result<u64> {
        Ok(self
            .fetch(&format!("SELECT {rest}"), 0, 1)?
            .rows
            .first()
            .and_then(|row| row[0].as_u64())
            .unwrap_or(0))
    }
}

fn own_column<'a>(name: &str, values: impl Iterator<Item = &'a Value>) -> Column {
    let mut values: Vec<&Value> = values.filter(|value| !value.is_null()).collect();
    let is_iso = |text: &str| text.find('-') == Some(4) && date::parse(text).is_some();
    let holds = match values.first() {
        Some(_) if values.iter().all(|value| value.is_number()) => Holds::Figures,
        Some(_) if values.iter().all(|value| value.as_str().is_some_and(is_iso)) => Holds::Dates,
        _ => Holds::Text,
    };
    let mut seen = std::collections::HashSet::new();
    values.retain(|value| seen.insert(*value));
    Column {
        name: name.into(),
        holds,
        examples: values.into_iter().take(8).map(shown).collect(),
        ..Column::default()
    }
}

fn json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => match tidy(number) {
            whole if whole.fract() == 0.0 && whole.abs() < 1e18 => (whole as i64).into(),
            number => number.into(),
        },
        ValueRef::Blob([]) => Cell::Uncalculated.shown().into(),
        ValueRef::Text(bytes) => crate::text::decode(bytes).into(),
        ValueRef::Blob(bytes) => {
            str::from_utf8(bytes).map_or_else(|_| format!("({} bytes)", bytes.len()), Into::into).into()
        }
    }
}

/// A cell of an answer as text, with no exponent.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number
            .as_f64()
            .filter(|_| number.is_f64())
            .map_or_else(|| number.to_string(), |number| number.to_string()),
    }
}

pub fn fault(error: rusqlite::Error) -> Error {
    Error::Unfit(match (error.sqlite_error_code(), error) {
        (Some(ErrorCode::OperationInterrupted), _) => {
            format!("The query ran for more than {SECONDS} seconds. Ask for less.")
        }
        (Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly), _) => {
            "Only SELECT is allowed.".into()
        }
        (Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase), error) => return Error::damaged(error),
        (_, rusqlite::Error::SqlInputError { msg, .. }) => msg,
        (_, error) => error.to_string(),
    })
}
