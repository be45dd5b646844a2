//! Finds the tables in a sheet as an office keeps it.
//!
//! Every row that is not blank ends up as a title, a header, a row of data, or a row that is left
//! out with its reason. No row is dropped in silence.

mod column;
pub(crate) mod date;
mod header;
pub(crate) mod number;
mod totals;

use serde::{Deserialize, Serialize};

pub use self::column::{Column, Holds};
pub use self::date::moment;
use crate::sheet::{Cell, Merge, Row, Sheet};

/// What is known of a table, apart from its rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The sheet's, numbered when it holds several tables. Empty for a CSV file.
    pub name: String,
    /// The place of its sheet among the file's parts.
    pub part: usize,
    /// The lines above the header.
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: u64,
    pub left_out: Vec<LeftOut>,
    /// Rows of data that are hidden. They count like any other.
    pub hidden_rows: Vec<u32>,
    pub is_hidden: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub row: u32,
    pub reason: Reason,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reason {
    Total,
    RepeatedHeader,
    /// A remark below the table, or a heading across it.
    Note,
}

impl Shape {
    /// Whether the rows of the two could stand in one table.
    pub fn is_like(&self, other: &Self) -> bool {
        let traits = |column: &Column| (column.name.to_lowercase(), column.holds, column.unit.clone());
        self.columns.iter().map(traits).eq(other.columns.iter().map(traits))
    }
}

pub struct Table {
    pub shape: Shape,
    /// The place in a row of each column.
    pub places: Vec<usize>,
    /// Each cell is of its column's kind, or is text that could not be read as that.
    pub rows: Vec<Row>,
}

pub fn tables((part, mut sheet): (usize, Sheet)) -> Vec<Table> {
    fill_down(&mut sheet.rows, &sheet.merges);
    let (mut rest, mut tables) = (std::mem::take(&mut sheet.rows), Vec::new());
    while !rest.is_empty() {
        let head = header::find(&rest, &sheet.merges);
        let mut rows = rest.split_off(head.end);
        rest = rows.split_off(header::next_table(&rows, &head).unwrap_or(rows.len()));

        let left_out = totals::remove(&mut rows, &head, &sheet.merges);
        let (places, columns) = column::settle(&mut rows, &head).into_iter().unzip();
        let shape = Shape {
            name: if tables.is_empty() {
                sheet.name.clone()
            } else {
                format!("{} ({})", sheet.name, tables.len() + 1).trim().into()
            },
            part,
            title: head.title,
            columns,
            rows: rows.len() as u64,
            left_out,
            hidden_rows: rows
                .iter()
                .map(|row| row.number)
                .filter(|number| sheet.hidden_rows.contains(number))
                .collect(),
            is_hidden: sheet.is_hidden,
        };
        tables.push(Table { shape, places, rows });
    }
    tables
}

/// A label that is merged down a group of rows belongs to each. A merged figure counts once.
fn fill_down(rows: &mut [Row], merges: &[Merge]) {
    for Merge { rows: (top, bottom), columns: (column, _) } in merges.iter().copied() {
        let Ok(first) = rows.binary_search_by_key(&top, |row| row.number) else { continue };
        let label = rows[first].cell(column).clone();
        if label.is_filled() && !is_figure(&label) {
            for row in rows[first + 1..].iter_mut().take_while(|row| row.number <= bottom) {
                row.cells.resize(row.cells.len().max(column + 1), Cell::Empty);
                row.cells[column] = label.clone();
            }
        }
    }
}

/// The value of a cell, before its column is known.
fn figure(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Number(value) | Cell::Share(value) => Some(*value),
        Cell::Text(text) => number::parse(text, number::Decimal::Point).map(|figure| figure.value),
        Cell::Empty | Cell::Date(_) | Cell::Uncalculated => None,
    }
}

fn is_figure(cell: &Cell) -> bool {
    *cell == Cell::Uncalculated || figure(cell).is_some()
}

/// Text that is neither a figure nor a date.
fn is_words(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if figure(cell).is_none() && date::parse(text).is_none() && !number::is_placeholder(text))
}
