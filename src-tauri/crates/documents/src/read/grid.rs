//! A table with merged cells.

use std::iter::repeat_n;

/// Merges reach no further right, so that a few bytes cannot claim millions of places.
const MERGED_COLUMNS: usize = 256;
/// The longest text, in characters, that is repeated down the rows that it covers.
const LABEL_CHARS: usize = 40;

pub struct Grid(pub Vec<Vec<Slot>>);

#[derive(Clone)]
pub enum Slot {
    Text(String),
    /// Covered by the cell to the left.
    Left,
    /// Covered by the cell above.
    Above,
}

/// A cell of a format that does not list the places that it covers.
pub struct Cell {
    pub text: String,
    pub columns: usize,
    pub rows: usize,
}

/// Adds a cell, and the places that it covers to its right.
pub fn push(row: &mut Vec<Slot>, slot: Slot, columns: usize) {
    let columns = columns.min(MERGED_COLUMNS.saturating_sub(row.len()));
    row.push(slot);
    row.extend(repeat_n(Slot::Left, columns.saturating_sub(1)));
}

impl Grid {
    pub fn of_cells(rows: Vec<Vec<Cell>>) -> Self {
        // For each column, the first row that no cell from above covers.
        let mut free_from = [0; MERGED_COLUMNS];
        let mut grid = Vec::with_capacity(rows.len());
        for (y, cells) in rows.into_iter().enumerate() {
            let mut row = Vec::new();
            for cell in cells {
                while free_from.get(row.len()).is_some_and(|free| *free > y) {
                    row.push(Slot::Above);
                }
                let start = row.len();
                push(&mut row, Slot::Text(cell.text), cell.columns);
                for free in free_from.iter_mut().take(row.len()).skip(start) {
                    *free = y.saturating_add(cell.rows);
                }
            }
            let covered = free_from.iter().rposition(|free| *free > y).map_or(0, |x| x + 1);
            for free in free_from.iter().take(covered).skip(row.len()) {
                row.push(if *free > y { Slot::Above } else { Slot::Text(String::new()) });
            }
            grid.push(row);
        }
        Self(grid)
    }

    /// Rows of equal length, with a merged cell's text in every place that it covers.
    pub fn filled(&self) -> Vec<Vec<String>> {
        let width = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let pad =
            |row: Vec<&str>| row.into_iter().chain(repeat_n("", width)).take(width).map(Into::into).collect();
        self.resolve(true, |_| true).into_iter().map(pad).collect()
    }

    /// A label merged down is repeated, so that each row can be read alone. A figure is not, or it
    /// would be counted twice.
    pub fn markdown(&self) -> String {
        let is_label = |text: &str| {
            text.chars().nth(LABEL_CHARS).is_none() && !text.contains(|c: char| c.is_ascii_digit())
        };
        let mut rows = self.resolve(false, is_label);
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let used = |row: &Vec<&str>| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |x| x + 1);
        let width = rows.iter().map(used).max().unwrap_or(0);
        if width == 1 {
            return rows.iter().flat_map(|row| [row[0], "\n"]).collect();
        }
        let mut text = String::new();
        for (y, row) in rows.iter().enumerate() {
            let columns = if y == 0 { width } else { row.len().min(width) };
            for x in 0..columns {
                text.extend(["|", &row.get(x).unwrap_or(&"").replace('|', "\\|")]);
            }
            text.push_str("|\n");
            if y == 0 {
                text.extend([&"|-".repeat(width), "|\n"]);
            }
        }
        text
    }

    /// The table on one line, for a cell that holds it.
    pub fn inline(&self) -> String {
        let rows = self.resolve(false, |_| false).into_iter().map(|mut row| {
            row.retain(|cell| !cell.is_empty());
            row.join(", ")
        });
        rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("; ")
    }

    fn resolve(&self, across: bool, down: impl Fn(&str) -> bool) -> Vec<Vec<&str>> {
        let mut rows: Vec<Vec<&str>> = Vec::with_capacity(self.0.len());
        for slots in &self.0 {
            let mut row: Vec<&str> = Vec::with_capacity(slots.len());
            for (x, slot) in slots.iter().enumerate() {
                let text = match slot {
                    Slot::Text(text) => Some(text.as_str()),
                    Slot::Left => row.last().copied().filter(|_| across),
                    Slot::Above => rows.last().and_then(|above| above.get(x).copied()).filter(|t| down(t)),
                };
                row.push(text.unwrap_or_default());
            }
            rows.push(row);
        }
        rows
    }
}
