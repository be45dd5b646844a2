//! Keeps each file's tables as a small SQLite database, named by the file's content.
//!
//! A cell that is not of its column's kind is stored as a blob of its text, and a formula with no
//! value as an empty blob, so that neither can pass for a figure.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use rusqlite::types::{ToSqlOutput, ValueRef};

use super::quoted;
use crate::sheet::{self, Cell};
use crate::table::{self, Holds, Shape, Table};
use crate::{Error, Result, kind};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
const KEPT_BYTES: u64 = 2 << 30;

/// The copy of a file's tables, made now if there is none.
pub fn copy_of(name: &str, bytes: &[u8], folder: &Path) -> Result<PathBuf> {
    // Another build may read the same file differently, and so does a PC in another time zone.
    let build = std::env::current_exe().and_then(|program| program.metadata()?.modified()).ok();
    let reader =
        format!("{build:?}{:?}{:?}", Path::new(name).extension(), jiff::tz::TimeZone::system().iana_name());
    let copy =
        folder.join(format!("{}-{}.table", crate::version(bytes), &crate::version(reader.as_bytes())[..8]));
    if !copy.exists() {
        let sheets = sheet::load(kind::detect(name, bytes)?.kind, bytes)?;
        let mut tables: Vec<Table> = sheets.into_iter().enumerate().flat_map(table::tables).collect();
        // A cover sheet or a hidden one is not what anyone means by the first.
        tables.sort_by_key(|table| (table.shape.is_hidden, table.rows.is_empty()));
        fs::create_dir_all(folder).map_err(Error::storage)?;
        forget_old(folder);
        let draft = tempfile::NamedTempFile::new_in(folder).map_err(Error::storage)?;
        write(draft.path(), &tables).map_err(Error::storage)?;
        draft.as_file().sync_all().map_err(Error::storage)?;
        // Another process may have finished the same copy first.
        draft
            .persist_noclobber(&copy)
            .map(drop)
            .or_else(|error| if copy.exists() { Ok(()) } else { Err(Error::storage(error)) })?;
    }
    Ok(copy)
}

fn write(path: &Path, tables: &[Table]) -> rusqlite::Result<()> {
    let database = Connection::open(path)?;
    database.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA page_size = 16384; BEGIN",
    )?;
    for (index, Table { shape, places, rows }) in tables.iter().enumerate() {
        // Figures are never integers, which SQLite would divide without a remainder.
        let kinds = shape.columns.iter().map(|column| match column.holds {
            Holds::Figures => "REAL",
            Holds::Serials => "INTEGER",
            Holds::Text | Holds::Dates | Holds::UnclearDates => "TEXT",
        });
        let definitions: String =
            kinds.enumerate().map(|(place, kind)| format!(", c{place} {kind}")).collect();
        database.execute(
            &format!("CREATE TABLE {} (row INTEGER PRIMARY KEY{definitions})", table_name(index)),
            [],
        )?;
        let mut insert = database.prepare(&format!(
            "INSERT INTO {} VALUES (?{})",
            table_name(index),
            ", ?".repeat(places.len())
        ))?;
        for row in rows {
            insert.raw_bind_parameter(1, row.number)?;
            for ((place, column), parameter) in places.iter().zip(&shape.columns).zip(2usize..) {
                insert.raw_bind_parameter(
                    parameter,
                    ToSqlOutput::Borrowed(value(row.cell(*place), column.holds)),
                )?;
            }
            insert.raw_execute()?;
        }
    }
    let shapes: Vec<&Shape> = tables.iter().map(|table| &table.shape).collect();
    database.execute("CREATE TABLE _shapes AS SELECT ? AS json", [serde_json::json!(shapes).to_string()])?;
    database.execute_batch("COMMIT")
}

pub fn table_name(index: usize) -> String {
    quoted(&format!("_table_{index}"))
}

fn value(cell: &Cell, holds: Holds) -> ValueRef<'_> {
    match cell {
        Cell::Empty => ValueRef::Null,
        Cell::Number(number) | Cell::Share(number) => ValueRef::Real(sheet::tidy(*number)),
        Cell::Text(text) if matches!(holds, Holds::Figures | Holds::Serials | Holds::Dates) => {
            ValueRef::Blob(text.as_bytes())
        }
        Cell::Text(text) | Cell::Date(text) => ValueRef::Text(text.as_bytes()),
        Cell::Uncalculated => ValueRef::Blob(&[]),
    }
}

fn forget_old(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut copies: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry))).collect();
    copies.sort_by_key(|(made, _)| std::cmp::Reverse(*made));
    let mut bytes = 0;
    for (made, entry) in copies {
        bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        if bytes > KEPT_BYTES || SystemTime::now().duration_since(made).is_ok_and(|age| age > KEPT_FOR) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
