//! The cells of a sheet as the file holds them, before anything is made of their layout.

mod delimited;
mod marks;
mod workbook;

use std::borrow::Cow;
use std::collections::HashSet;

use crate::kind::Kind;
use crate::{Error, Result};

/// Two million rows of twenty columns.
pub const MOST_CELLS: usize = 40_000_000;
/// As many as SQLite takes.
const MOST_COLUMNS: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Number(f64),
    /// A number that is shown as a percentage.
    Share(f64),
    /// In ISO form, with the time if it has one.
    Date(Box<str>),
    /// Trimmed, and never empty.
    Text(Box<str>),
    /// A formula whose value the file does not hold.
    Uncalculated,
}

pub struct Row {
    /// As the spreadsheet numbers it, from one.
    pub number: u32,
    /// The last one is not empty.
    pub cells: Vec<Cell>,
}

/// Merged cells: row numbers, and column places from zero, each from first to last.
#[derive(Clone, Copy)]
pub struct Merge {
    pub rows: (u32, u32),
    pub columns: (usize, usize),
}

#[derive(Default)]
pub struct Sheet {
    /// Empty for a file that can hold only one.
    pub name: String,
    /// Those that are not blank, in order.
    pub rows: Vec<Row>,
    pub merges: Vec<Merge>,
    pub hidden_rows: HashSet<u32>,
    pub is_hidden: bool,
    cell_count: usize,
}

pub fn load(kind: Kind, bytes: &[u8]) -> Result<Vec<Sheet>> {
    match kind {
        Kind::Xlsx => workbook::xlsx(bytes),
        Kind::Xls => workbook::xls(bytes),
        Kind::Xlsb => workbook::xlsb(bytes),
        Kind::Ods => workbook::ods(bytes),
        Kind::Csv | Kind::Text => Ok(vec![delimited::read(&crate::text::decode(bytes))?]),
        Kind::Html => {
            let tables = crate::read::html_tables(bytes).into_iter().zip(1..);
            tables.map(|(rows, number)| Sheet::from_text(format!("Table {number}"), rows)).collect()
        }
        _ => Err(Error::Unfit("It is not a table. Read it as a document.".into())),
    }
}

impl Sheet {
    fn from_text(name: String, rows: Vec<Vec<String>>) -> Result<Self> {
        let mut sheet = Self { name, ..Self::default() };
        for (row, number) in rows.iter().zip(1..) {
            row.iter()
                .enumerate()
                .try_for_each(|(column, text)| sheet.put(number, column, Cell::text(text)))?;
        }
        Ok(sheet)
    }

    fn put(&mut self, number: u32, column: usize, cell: Cell) -> Result<()> {
        if cell == Cell::Empty {
            return Ok(());
        }
        let place = match self.rows.last() {
            Some(last) if last.number == number => self.rows.len() - 1,
            _ => self.rows.binary_search_by_key(&number, |row| row.number).unwrap_or_else(|place| {
                let width = self.rows.last().map_or(0, |last| last.cells.len().min(64));
                self.rows.insert(place, Row { number, cells: Vec::with_capacity(width) });
                place
            }),
        };
        let cells = &mut self.rows[place].cells;
        self.cell_count += (column + 1).saturating_sub(cells.len());
        if column >= MOST_COLUMNS || self.cell_count > MOST_CELLS {
            return Err(Error::TooManyCells);
        }
        if cells.len() <= column {
            cells.resize(column + 1, Cell::Empty);
        }
        cells[column] = cell;
        Ok(())
    }

    /// Each row on a line that starts with a bar, as in a Markdown table.
    pub fn to_markdown(&self) -> String {
        let first =
            self.rows.iter().filter_map(|row| row.cells.iter().position(Cell::is_filled)).min().unwrap_or(0);
        let mut text = String::new();
        for row in &self.rows {
            for cell in &row.cells[first..] {
                text.push('|');
                text.extend(
                    cell.shown().chars().map(|sign| if matches!(sign, '\n' | '\r') { ' ' } else { sign }),
                );
            }
            text.push_str(if self.hidden_rows.contains(&row.number) { "| (hidden row)\n" } else { "|\n" });
        }
        text
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&Cell::Empty)
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_filled())
    }

    pub fn shown(&self) -> String {
        self.filled().map(|(_, cell)| cell.shown()).collect::<Vec<_>>().join(" | ")
    }
}

impl Cell {
    pub fn text(text: &str) -> Self {
        match text.trim_matches(|sign: char| sign.is_whitespace() || matches!(sign, '\u{200b}' | '\u{feff}'))
        {
            "" => Self::Empty,
            text => Self::Text(text.into()),
        }
    }

    pub fn is_filled(&self) -> bool {
        !matches!(self, Self::Empty)
    }

    pub fn shown(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Number(number) => tidy(*number).to_string().into(),
            Self::Share(share) => format!("{}%", tidy(share * 100.0)).into(),
            Self::Date(text) | Self::Text(text) => (&**text).into(),
            Self::Uncalculated => "(formula with no stored value)".into(),
        }
    }
}

/// Drops the noise of binary fractions as a spreadsheet does, by keeping fifteen digits. In a very
/// large figure the sixteenth may be a cent.
pub fn tidy(number: f64) -> f64 {
    if number.abs() >= 1e12 || (number * 100.0).round() / 100.0 == number {
        return number + 0.0;
    }
    format!("{number:.14e}").parse().unwrap_or(number)
}
