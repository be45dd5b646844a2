//! Looks inside Office files, and alters them as no writer would.

use std::io::{Cursor, Read, Write};

use calamine::{Data, Reader, Xlsx};
use deskhand_documents::{Error, Result};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub fn table(rows: &[&[&str]]) -> Vec<Vec<String>> {
    rows.iter().map(|row| row.iter().map(|&cell| cell.into()).collect()).collect()
}

pub fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect()
}

pub fn advice<T>(result: Result<T>) -> String {
    match result {
        Err(Error::Unfit(advice)) => advice,
        Err(other) => panic!("failed with {other:?}"),
        Ok(_) => panic!("was not refused"),
    }
}

/// A part's text, which is empty if there is no such part.
pub fn part(file: &[u8], name: &str) -> String {
    let (mut zip, mut text) = (ZipArchive::new(Cursor::new(file)).unwrap(), String::new());
    if let Ok(mut entry) = zip.by_name(name) {
        entry.read_to_string(&mut text).unwrap();
    }
    text
}

pub fn with_part(file: &[u8], name: &str, text: &str) -> Vec<u8> {
    let (mut zip, mut out) =
        (ZipArchive::new(Cursor::new(file)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).unwrap();
        if entry.name().unwrap() != name {
            out.raw_copy_file(entry).unwrap();
        }
    }
    out.start_file(name, SimpleFileOptions::default()).unwrap();
    out.write_all(text.as_bytes()).unwrap();
    out.finish().unwrap().into_inner()
}

pub fn patched(file: &[u8], name: &str, old: &str, new: &str) -> Vec<u8> {
    let text = part(file, name);
    assert!(text.contains(old), "no {old} in {text}");
    with_part(file, name, &text.replace(old, new))
}

#[track_caller]
pub fn assert_has(file: &[u8], name: &str, expected: &[&str]) {
    let text = part(file, name);
    for expected in expected {
        assert!(text.contains(expected), "no {expected} in {text}");
    }
}

fn position(cell: &str) -> (u32, u32) {
    (cell[1..].parse::<u32>().unwrap() - 1, u32::from(cell.as_bytes()[0] - b'A'))
}

pub fn value(file: &[u8], sheet: &str, cell: &str) -> Data {
    let values = Xlsx::new(Cursor::new(file)).unwrap().worksheet_range(sheet).unwrap();
    values.get_value(position(cell)).cloned().unwrap_or_default()
}

pub fn number(file: &[u8], sheet: &str, cell: &str) -> Option<f64> {
    match value(file, sheet, cell) {
        Data::Float(number) => Some(number),
        Data::DateTime(date) => Some(date.as_f64()),
        _ => None,
    }
}

pub fn formula(file: &[u8], sheet: &str, cell: &str) -> String {
    let formulas = Xlsx::new(Cursor::new(file)).unwrap().worksheet_formula(sheet).unwrap();
    formulas.get_value(position(cell)).cloned().unwrap_or_default()
}
