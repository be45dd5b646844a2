//! CSV and its relatives, whichever sign parts their cells.

use std::collections::HashMap;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{Cell, Sheet};
use crate::{Error, Result};

/// Later ones win a tie: a comma is the likeliest to be there for another reason.
const DELIMITERS: [u8; 4] = *b",|;\t";

pub fn read(text: &str) -> Result<Sheet> {
    // Old systems end a file with Ctrl+Z, and Excel lets its first line name the delimiter.
    let text = text.trim_end_matches('\u{1a}');
    // A table copied from a chat comes with its fence.
    let fenced =
        text.trim().strip_prefix("```").and_then(|rest| Some(rest.strip_suffix("```")?.split_once('\n')?.1));
    let text = fenced.unwrap_or(text);
    let (text, delimiter) = match text.strip_prefix("sep=").map(str::as_bytes) {
        Some([delimiter, b'\r' | b'\n', ..]) => (&text[5..], *delimiter),
        _ => (text, DELIMITERS.into_iter().max_by_key(|delimiter| fitness(text, *delimiter)).unwrap_or(b',')),
    };
    let (mut sheet, mut reader, mut record) =
        (Sheet::default(), reader(text, delimiter), StringRecord::new());
    let mut number = 0;
    while reader.read_record(&mut record).map_err(Error::damaged)? {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + blank_lines(text, start);
        let written = &text[start..reader.position().byte() as usize];
        if reader.position().byte() as usize == text.len() && is_unclosed(written, &record) {
            return Err(Error::Damaged(format!("row {number} opens a quotation mark that is never closed")));
        }
        for (column, field) in record.iter().enumerate() {
            // `="007"` is how exports keep Excel from dropping leading zeros.
            let text = field.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(field);
            sheet.put(number, column, Cell::text(text))?;
        }
    }
    Ok(sheet)
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// How many of the first rows this delimiter splits into the same number of cells. One that splits
/// nothing loses to the comma.
fn fitness(text: &str, delimiter: u8) -> usize {
    let mut rows_of_width = HashMap::new();
    for record in reader(text, delimiter).records().take(200).flatten().filter(|record| record.len() > 1) {
        *rows_of_width.entry(record.len()).or_insert(0) += 2;
    }
    rows_of_width.into_values().max().unwrap_or(usize::from(delimiter == b','))
}

/// The reader passes over blank lines, but the spreadsheet counts them as rows.
fn blank_lines(text: &str, start: usize) -> u32 {
    let ends =
        text[start..].bytes().take_while(|byte| matches!(byte, b'\r' | b'\n')).filter(|byte| *byte == b'\n');
    (ends.count() as u32).saturating_sub(text[..start].ends_with('\r').into())
}

/// Such a mark swallows every row after it.
fn is_unclosed(written: &str, record: &StringRecord) -> bool {
    written.matches('"').count() % 2 == 1
        && record.iter().next_back().is_some_and(|last| last.trim_end().contains('\n'))
}
