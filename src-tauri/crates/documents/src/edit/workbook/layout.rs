//! Finds the table on a sheet, and where in it new rows belong.

use std::ops::RangeInclusive;

use super::address::column_name;
use super::book::Book;
use super::sheet::{Formula, Sheet};
use super::survey::Survey;
use crate::Result;
use crate::edit::unfit;
use crate::edit::xml::Element;

pub const USE_CELLS: &str = "Set single cells instead, or ask the user to insert the rows.";

pub struct Layout {
    pub columns: RangeInclusive<u32>,
    pub headings: Vec<String>,
    /// The first row under the header.
    pub first: u32,
    /// The last row with data, which is the header if there is none.
    pub last: u32,
    /// The last row that the totals cover. Any rows between `last` and it are waiting to be filled.
    pub end: u32,
}

impl Layout {
    /// `width` is that of the widest row to be added.
    pub fn find(book: &Book, sheet: &Sheet, formulas: &[Formula], width: usize) -> Result<Self> {
        let mut layout = match &sheet.tables[..] {
            [] => Self::guess(sheet, book, width),
            [table] => {
                let ((first, end), columns) = (table.data_rows(), table.area().columns());
                let headings =
                    table.root.list("tableColumns").filter_map(|column| column.get("name")).collect();
                Self { columns, headings, first, last: end, end }
            }
            _ => return unfit(format!("Sheet {} has several tables. {USE_CELLS}", sheet.name)),
        };
        let survey = Survey { book, sheet, formulas, columns: layout.columns.clone() };
        let bottom = layout.end;
        let filled: Vec<u32> = survey.rows(layout.first, bottom).collect();
        let totals = filled.iter().copied().find(|&row| survey.is_totals(row, layout.first));
        let mut data = filled.iter().copied().filter(|&row| totals.is_none_or(|totals| row < totals)).rev();
        let last = data.find(|&row| survey.is_data(row, layout.first));
        // A record is as tall as its merged cells.
        let tall = |row| {
            sheet
                .merges()
                .filter(|merge| merge.rows().contains(&row) && merge.meets_columns(&survey.columns))
                .map(|merge| merge.bottom())
                .fold(row, u32::max)
        };
        layout.last =
            last.map_or(layout.first - 1, |row| tall(row).min(totals.map_or(u32::MAX, |totals| totals - 1)));
        if sheet.tables.is_empty() || totals.is_some() {
            layout.end = layout.last;
        }
        let Some(totals) = totals else {
            if sheet.tables.is_empty() {
                // Rows that hold only formulas or a running number were prepared for filling.
                let prepared =
                    |&row: &u32| filled.binary_search(&row).is_ok() && survey.texts(row).next().is_none();
                layout.end = (layout.last + 1..).take_while(prepared).last().unwrap_or(layout.last);
            }
            return Ok(layout);
        };
        let like_data = |&row: &u32| {
            row > totals
                && !survey.is_totals(row, layout.first)
                && last.is_some_and(|last| survey.are_alike(row, last))
        };
        if filled.iter().any(like_data) {
            return unfit(format!(
                "Sheet {} has totals in row {totals} and more data below them. {USE_CELLS}",
                sheet.name
            ));
        }
        layout.end = survey.covered(totals, &layout)?;
        Ok(layout)
    }

    /// Takes the first row that is more than half as full as the fullest for the header.
    fn guess(sheet: &Sheet, book: &Book, width: usize) -> Self {
        let used = |cell: &Element| cell.child("f").is_some() || book.constant(cell).is_some();
        let rows: Vec<(u32, Vec<u32>)> = (sheet.rows.iter())
            .map(|(&number, row)| {
                (number, row.cells.iter().filter(|(_, cell)| used(cell)).map(|(&column, _)| column).collect())
            })
            .collect();
        let fullest = rows.iter().map(|(_, columns)| columns.len()).max().unwrap_or(0);
        // A line such as `部门：销售部  日期：3月1日` belongs to the title.
        let is_caption = |row: u32, columns: &[u32]| {
            columns.len() < fullest
                && columns.iter().all(|&column| {
                    sheet
                        .cell(row, column)
                        .and_then(|cell| book.text(cell))
                        .is_some_and(|text| text.contains([':', '：']))
                })
        };
        let Some(header) =
            rows.iter().position(|(row, columns)| columns.len() * 2 > fullest && !is_caption(*row, columns))
        else {
            return Self { columns: 1..=width as u32, headings: Vec::new(), first: 1, last: 0, end: 0 };
        };
        let (top, rows) = (rows[header].0, &rows[header..]);
        let merged = |column| sheet.merges().any(|merge| merge.contains(top, column));
        let in_use =
            |&column: &u32| merged(column) || rows.iter().any(|(_, columns)| columns.contains(&column));
        let seed = rows[0].1[0];
        let under = |column: &u32| {
            merged(*column) || rows.iter().take(2).any(|(_, columns)| columns.contains(column))
        };
        let left = (1..seed).rev().take_while(under).last().unwrap_or(seed);
        let columns = left..=(seed..).take_while(in_use).last().unwrap_or(seed);
        let heading = |column| {
            sheet
                .cell(top, column)
                .and_then(|cell| book.constant(cell))
                .unwrap_or_else(|| column_name(column))
        };
        // A heading that is merged downwards shows how tall the header is.
        let first =
            sheet.merges().filter(|merge| merge.top() == top).map(|merge| merge.bottom()).fold(top, u32::max)
                + 1;
        let end = rows.last().map_or(top, |(number, _)| *number);
        Self { headings: columns.clone().map(heading).collect(), columns, first, last: end, end }
    }
}
