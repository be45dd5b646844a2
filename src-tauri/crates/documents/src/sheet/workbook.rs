//! Workbooks, through calamine. What it does not report comes from [`marks`].

use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xls, Xlsb, Xlsx};

use super::marks::{self, Marks};
use super::{Cell, Merge, Sheet};
use crate::{Error, Result};

type Bytes<'a> = Cursor<&'a [u8]>;

pub fn xlsx(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let (sheets, marks) = std::thread::scope(|scope| {
        let marks = scope.spawn(|| marks::xlsx(bytes));
        (
            xlsx_values(bytes),
            marks.join().unwrap_or_else(|_| Err(Error::damaged("its sheets cannot be followed"))),
        )
    });
    let (mut sheets, mut marks) = (sheets?, marks?);
    sheets.iter_mut().try_for_each(|sheet| apply(marks.remove(&sheet.name).unwrap_or_default(), sheet))?;
    Ok(sheets)
}

fn xlsx_values(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(fault)?;
    let mut sheets = listed(&workbook);
    for sheet in &mut sheets {
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(fault)?;
        let codes = cells
            .styles()
            .iter()
            .map(|style| style.number_format.as_ref().map_or("", |format| &format.format_code));
        let looks: Vec<Look> = codes.map(Look::of).collect();
        while let Some((found, style)) = cells.next_cell_with_style_id().map_err(fault)? {
            let cell = match (found.get_value(), looks.get(style)) {
                (DataRef::SharedString(text), _) => Cell::text(text),
                (DataRef::Float(share), Some(Look::Percent)) => Cell::Share(*share),
                (DataRef::Float(id), Some(Look::Padded(width))) if id.fract() == 0.0 => {
                    Cell::text(&format!("{id:0width$}"))
                }
                (value, _) => cell(&value.clone().into()),
            };
            let (row, column) = found.get_position();
            sheet.put(row + 1, column as usize, cell)?;
        }
    }
    Ok(sheets)
}

pub fn xls(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(fault)?;
    let mut hidden = marks::xls_hidden_rows(bytes);
    let names = workbook.sheet_names();
    let mut sheets = values(&mut workbook)?;
    for sheet in &mut sheets {
        let merges =
            workbook.merge_cells_by_sheet_name(&sheet.name).unwrap_or_default().into_iter().map(|area| {
                Merge {
                    rows: (area.start.0 + 1, area.end.0 + 1),
                    columns: (area.start.1 as usize, area.end.1 as usize),
                }
            });
        sheet.merges = merges.collect();
        let own = names.iter().position(|name| *name == sheet.name).and_then(|place| hidden.get_mut(place));
        sheet.hidden_rows = own.map(std::mem::take).unwrap_or_default();
    }
    Ok(sheets)
}

pub fn xlsb(bytes: &[u8]) -> Result<Vec<Sheet>> {
    values(&mut Xlsb::new(Cursor::new(bytes)).map_err(fault)?)
}

pub fn ods(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut sheets = values(&mut Ods::new(Cursor::new(bytes)).map_err(fault)?)?;
    let mut marks = marks::ods(bytes)?;
    sheets.iter_mut().try_for_each(|sheet| apply(marks.remove(&sheet.name).unwrap_or_default(), sheet))?;
    Ok(sheets)
}

fn listed<'a>(workbook: &impl Reader<Bytes<'a>>) -> Vec<Sheet> {
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let empty = |sheet: &calamine::Sheet| Sheet {
        name: sheet.name.clone(),
        is_hidden: sheet.visible != SheetVisible::Visible,
        ..Sheet::default()
    };
    sheets.map(empty).collect()
}

fn values<'a>(workbook: &mut impl Reader<Bytes<'a>, Error: ToString>) -> Result<Vec<Sheet>> {
    let mut sheets = listed(workbook);
    for sheet in &mut sheets {
        let range = workbook.worksheet_range(&sheet.name).map_err(fault)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheet.put(top + row as u32 + 1, left as usize + column, cell(value))?;
        }
    }
    Ok(sheets)
}

fn apply(marks: Marks, sheet: &mut Sheet) -> Result<()> {
    (sheet.merges, sheet.hidden_rows) = (marks.merges, marks.hidden_rows);
    marks.uncalculated.into_iter().try_for_each(|(row, column)| sheet.put(row, column, Cell::Uncalculated))
}

fn cell(value: &Data) -> Cell {
    match value {
        Data::Empty => Cell::Empty,
        Data::Int(number) => Cell::Number(*number as f64),
        Data::Float(number) => Cell::Number(*number),
        Data::String(text) | Data::DurationIso(text) => Cell::text(text),
        Data::Bool(truth) => Cell::text(if *truth { "TRUE" } else { "FALSE" }),
        Data::Error(error) => Cell::text(&error.to_string()),
        Data::DateTimeIso(text) => Cell::Date(text.trim_end_matches("T00:00:00").replace('T', " ").into()),
        Data::DateTime(moment) => moment_cell(moment),
    }
}

fn moment_cell(moment: &ExcelDateTime) -> Cell {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    let time = |hours: i64| format!("{hours:02}:{:02}:{:02}", seconds / 60 % 60, seconds % 60);
    if moment.is_duration() || seconds < 86_400 {
        return Cell::text(&time(seconds / 3600));
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    Cell::Date(
        if seconds % 86_400 == 0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }.into(),
    )
}

fn fault(error: impl ToString) -> Error {
    match error.to_string() {
        cause if cause.contains("password") => Error::PasswordProtected,
        cause => Error::Damaged(cause),
    }
}

/// The number formats that change what a value means.
enum Look {
    Plain,
    Percent,
    /// An ID shown with leading zeros.
    Padded(usize),
}

impl Look {
    fn of(code: &str) -> Self {
        if code.len() > 1 && code.bytes().all(|sign| sign == b'0') {
            Self::Padded(code.len())
        } else if code.split('"').step_by(2).any(|unquoted| unquoted.replace("\\%", "").contains('%')) {
            Self::Percent
        } else {
            Self::Plain
        }
    }
}
