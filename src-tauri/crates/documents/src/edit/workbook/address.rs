//! Cells and ranges in A1 notation. Rows and columns count from one.

use std::fmt;
use std::ops::RangeInclusive;

pub const LAST_ROW: u32 = 1 << 20;
pub const LAST_COLUMN: u32 = 1 << 14;

/// A cell (`B4`), a range (`$B$2:C9`), whole columns (`B:C`) or whole rows (`2:9`).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub start: Corner,
    /// Absent for a lone cell, which does not grow as the range `B4:B4` can.
    pub end: Option<Corner>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Corner {
    pub row: Option<Line>,
    pub column: Option<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    pub number: u32,
    /// Written with `$`, so that it stays when the formula is copied.
    pub fixed: bool,
}

impl Area {
    pub fn parse(text: &str) -> Option<Self> {
        let (start, end) = match text.split_once(':') {
            Some((start, end)) => (Corner::parse(start)?, Some(Corner::parse(end)?)),
            None => (Corner::parse(text)?, None),
        };
        let shape = |corner: Corner| (corner.row.is_some(), corner.column.is_some());
        (shape(start) == end.map_or((true, true), shape)).then_some(Self { start, end })
    }

    pub fn cell(row: u32, column: u32) -> Self {
        let line = |number| Some(Line { number, fixed: false });
        Self { start: Corner { row: line(row), column: line(column) }, end: None }
    }

    pub fn range(rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) -> Self {
        let end = Self::cell(*rows.end(), *columns.end()).start;
        Self { end: Some(end), ..Self::cell(*rows.start(), *columns.start()) }
    }

    pub fn rows(&self) -> RangeInclusive<u32> {
        span(self.start.row, self.end.unwrap_or(self.start).row, LAST_ROW)
    }

    pub fn columns(&self) -> RangeInclusive<u32> {
        span(self.start.column, self.end.unwrap_or(self.start).column, LAST_COLUMN)
    }

    pub fn top(&self) -> u32 {
        *self.rows().start()
    }

    pub fn bottom(&self) -> u32 {
        *self.rows().end()
    }

    pub fn left(&self) -> u32 {
        *self.columns().start()
    }

    pub fn right(&self) -> u32 {
        *self.columns().end()
    }

    pub fn contains(&self, row: u32, column: u32) -> bool {
        self.rows().contains(&row) && self.columns().contains(&column)
    }

    pub fn meets_columns(&self, columns: &RangeInclusive<u32>) -> bool {
        self.left() <= *columns.end() && *columns.start() <= self.right()
    }

    /// The reference in a formula that is copied so far. Like Excel's, it wraps at the sheet's edge.
    pub fn copied(mut self, down: i64, right: i64) -> Self {
        for corner in std::iter::once(&mut self.start).chain(&mut self.end) {
            for (line, by, last) in
                [(&mut corner.row, down, LAST_ROW), (&mut corner.column, right, LAST_COLUMN)]
            {
                if let Some(line) = line.as_mut().filter(|line| !line.fixed) {
                    line.number = (i64::from(line.number) + by - 1).rem_euclid(last.into()) as u32 + 1;
                }
            }
        }
        self
    }

    /// The same cells, once `count` rows are inserted below row `after`.
    pub fn shifted(mut self, after: u32, count: u32) -> Self {
        let corners = std::iter::once(&mut self.start).chain(&mut self.end);
        for row in corners.filter_map(|corner| corner.row.as_mut()).filter(|row| row.number > after) {
            row.number = (row.number + count).min(LAST_ROW);
        }
        self
    }

    pub fn down_to(mut self, bottom: u32) -> Self {
        if let Some(row) = &mut self.end.get_or_insert(self.start).row {
            row.number = bottom;
        }
        self
    }
}

fn span(a: Option<Line>, b: Option<Line>, last: u32) -> RangeInclusive<u32> {
    a.zip(b).map_or(1..=last, |(a, b)| a.number.min(b.number)..=a.number.max(b.number))
}

impl Corner {
    fn parse(text: &str) -> Option<Self> {
        let (letters, digits) =
            text.split_at(text.rfind(|c: char| c.is_ascii_alphabetic()).map_or(0, |at| at + 1));
        let line = |text: &str, last: u32, read: fn(&str) -> Option<u32>| {
            if text.is_empty() {
                return Some(None);
            }
            let number =
                read(text.strip_prefix('$').unwrap_or(text)).filter(|number| (1..=last).contains(number))?;
            Some(Some(Line { number, fixed: text.starts_with('$') }))
        };
        let column = line(letters, LAST_COLUMN, |letters| {
            let valid = letters.len() <= 3 && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
            valid.then(|| letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter & 31)))
        })?;
        let row = line(digits, LAST_ROW, |digits| digits.parse().ok())?;
        (!text.is_empty()).then_some(Self { row, column })
    }
}

pub fn column_name(column: u32) -> String {
    match column.checked_sub(1) {
        Some(index) => format!("{}{}", column_name(index / 26), char::from(b'A' + (index % 26) as u8)),
        None => String::new(),
    }
}

impl fmt::Display for Area {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let dollar = |line: Line| if line.fixed { "$" } else { "" };
        for (lead, corner) in std::iter::once(("", self.start)).chain(self.end.map(|end| (":", end))) {
            out.write_str(lead)?;
            if let Some(column) = corner.column {
                write!(out, "{}{}", dollar(column), column_name(column.number))?;
            }
            if let Some(row) = corner.row {
                write!(out, "{}{}", dollar(row), row.number)?;
            }
        }
        Ok(())
    }
}
