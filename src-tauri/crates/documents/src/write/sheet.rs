//! Writes a table as a workbook or as CSV.

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, XlsxError};
use serde_json::Value;

use super::cell::{Typed, check_length};
use crate::{Error, Result};

/// Column widths, in digits. Longer text wraps.
const NARROWEST: usize = 8;
const WIDEST: usize = 60;

/// A workbook whose first row is the header, and whose other cells are typed by how they read.
pub fn xlsx(rows: &[Vec<String>]) -> Result<Vec<u8>> {
    let Some((header, rows)) = rows.split_first() else {
        return Err(Error::Unfit(
            "There are no rows. Give a header line, then one line for each row.".into(),
        ));
    };
    workbook(header, rows, |text| (text.clone(), Typed::of(text)))
}

/// A workbook for values that have types already. A string is text, or a date if it is an ISO date.
pub fn xlsx_typed(header: &[String], rows: &[Vec<Value>]) -> Result<Vec<u8>> {
    workbook(header, rows, |value| match value {
        Value::Null => (String::new(), Typed::Text),
        Value::String(text) => (text.clone(), Typed::date(text).unwrap_or(Typed::Text)),
        Value::Number(number) => {
            let text = number.to_string();
            let typed = match number.as_f64() {
                Some(value) if (1e10..1e15).contains(&value.abs()) => {
                    Typed::Number(value, Some(if value.fract() == 0.0 { "0" } else { "0.00" }.into()))
                }
                Some(value) if number.is_f64() || value.abs() < 1e15 => Typed::Number(value, None),
                _ => Typed::Text,
            };
            (text, typed)
        }
        other => (other.to_string(), Typed::Text),
    })
}

/// CSV in which Excel finds the right encoding and no formula.
pub fn csv(rows: &[Vec<String>]) -> Vec<u8> {
    let field = |text: &String| {
        if text.contains([',', ';', '\t', '"', '\n', '\r']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.clone()
        }
    };
    let lines = rows.iter().map(|row| row.iter().map(field).collect::<Vec<_>>().join(",") + "\r\n");
    crate::csv::for_excel(&lines.collect::<String>()).into_bytes()
}

fn workbook<T>(header: &[String], rows: &[Vec<T>], read: impl Fn(&T) -> (String, Typed)) -> Result<Vec<u8>> {
    let columns = rows.iter().map(Vec::len).fold(header.len(), usize::max);
    if rows.len() >= 1 << 20 || columns > 1 << 14 {
        return Err(Error::Unfit(
            "A sheet holds 1,048,576 rows of 16,384 columns. Write CSV instead.".into(),
        ));
    }
    let unfit = |cause: XlsxError| Error::Unfit(cause.to_string());
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let mut widths = vec![NARROWEST; columns];
    let bold = Format::new().set_bold().set_background_color(0xF2F2F2).set_border_bottom(FormatBorder::Thin);
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    for ((column, text), widest) in (0..).zip(header).zip(&mut widths) {
        check_length(text)?;
        *widest = width(text).max(*widest);
        sheet.write_string_with_format(0, column, text, &bold).map_err(unfit)?;
    }
    for (row, cells) in (1..).zip(rows) {
        for ((column, (text, typed)), widest) in (0..).zip(cells.iter().map(&read)).zip(&mut widths) {
            check_length(&text)?;
            let needed = width(&text);
            *widest = needed.max(*widest);
            let shown = |format: &str| Format::new().set_num_format(format);
            match typed {
                Typed::Number(value, None) => sheet.write_number(row, column, value),
                Typed::Number(value, Some(format)) => {
                    sheet.write_number_with_format(row, column, value, &shown(&format))
                }
                Typed::Date(days, format) => {
                    sheet.write_number_with_format(row, column, days, &shown(format))
                }
                Typed::Text if needed > WIDEST || text.contains('\n') => {
                    sheet.write_string_with_format(row, column, text, &wrapped)
                }
                Typed::Text => sheet.write_string(row, column, text),
            }
            .map_err(unfit)?;
        }
    }
    for (column, widest) in (0..).zip(widths) {
        // The margin leaves room for bold type and for separators that a number format adds.
        sheet.set_column_width(column, widest.min(WIDEST) as f64 + 3.0).map_err(unfit)?;
    }
    sheet.set_freeze_panes(1, 0).map_err(unfit)?;
    book.save_to_buffer().map_err(unfit)
}

/// The width of the longest line, where a Chinese character counts as two.
fn width(text: &str) -> usize {
    text.lines()
        .map(|line| line.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum())
        .max()
        .unwrap_or(0)
}
