//! What a workbook says of its cells beside their values: hidden rows, merged cells, and formulas
//! that were never calculated.

use std::collections::{HashMap, HashSet};
use std::io::{BufReader, Cursor, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Merge;
use crate::{Error, Result};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

#[derive(Default)]
pub struct Marks {
    pub hidden_rows: HashSet<u32>,
    pub merges: Vec<Merge>,
    /// Row numbers and column places.
    pub uncalculated: Vec<(u32, usize)>,
}

/// By the name of the sheet.
pub fn xlsx(bytes: &[u8]) -> Result<HashMap<String, Marks>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let (mut sheets, mut targets, mut recalculates) = (Vec::new(), HashMap::new(), false);
    for part in ["workbook.xml", "workbook.xml.rels"] {
        scan(&mut archive, part, |event| {
            let Event::Start(tag) = event else { return };
            match tag.local_name().as_ref() {
                "sheet" => sheets.extend(attribute(tag, "name").zip(attribute(tag, "id"))),
                "Relationship" => targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target"))),
                "calcPr" => recalculates = is_set(tag, "fullCalcOnLoad"),
                _ => {}
            }
        })?;
    }
    let parts = sheets
        .into_iter()
        .filter_map(|(name, id)| Some((name, targets.get(&id)?.trim_start_matches(['/', '.']))));
    parts.map(|(name, part)| Ok((name, xlsx_sheet(&mut archive, part, recalculates)?))).collect()
}

fn xlsx_sheet(archive: &mut Archive, part: &str, recalculates: bool) -> Result<Marks> {
    let (mut marks, mut zeros, mut has_other_values) = (Marks::default(), Vec::new(), false);
    let (mut row, mut column, mut cell) = (0, 0, None::<BytesStart>);
    // The current cell's value, once it is known to be a formula.
    let (mut value, mut in_value) = (None::<String>, false);
    scan(archive, part, |event| match event {
        Event::Start(tag) => match tag.local_name().as_ref() {
            "c" => (cell, column) = (Some(tag.to_owned()), column + 1),
            "f" if cell.is_some() => value = Some(String::new()),
            "v" | "is" => in_value = true,
            "row" => {
                (row, column) =
                    (attribute(tag, "r").and_then(|number| number.parse().ok()).unwrap_or(row + 1), 0);
                marks.hidden_rows.extend(is_set(tag, "hidden").then_some(row));
            }
            "mergeCell" => marks.merges.extend(attribute(tag, "ref").and_then(|area| merge(&area))),
            _ => {}
        },
        Event::Text(text) if in_value => value.iter_mut().for_each(|value| value.push_str(text)),
        Event::End(tag) if tag.local_name().as_ref() == "c" => {
            if let (Some(tag), Some(value)) = (cell.take(), value.take()) {
                let place =
                    attribute(&tag, "r").and_then(|name| place(&name)).unwrap_or((row, column.max(1) - 1));
                match value.trim() {
                    "" if in_value && attribute(&tag, "t").is_some_and(|kind| kind != "n") => {}
                    "" => marks.uncalculated.push(place),
                    "0" => zeros.push(place),
                    _ => has_other_values = true,
                }
            }
            in_value = false;
        }
        _ => {}
    })?;
    // Some programs store 0 for every formula, and ask Excel to calculate them when it opens the file.
    if recalculates && !has_other_values {
        marks.uncalculated.extend(zeros);
    }
    Ok(marks)
}

pub fn ods(bytes: &[u8]) -> Result<HashMap<String, Marks>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let mut sheets: Vec<(String, Marks)> = Vec::new();
    let (mut row, mut next_row, mut column) = (0u32, 1u32, 0);
    scan(&mut archive, "content.xml", |event| {
        let Event::Start(tag) = event else { return };
        let count = |name: &str| {
            attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1u32).clamp(1, 1 << 20)
        };
        match (tag.local_name().as_ref(), sheets.last_mut()) {
            ("table", _) => {
                sheets.push((attribute(tag, "name").unwrap_or_default(), Marks::default()));
                next_row = 1;
            }
            ("table-row", Some((_, marks))) => {
                (row, next_row, column) =
                    (next_row, next_row.saturating_add(count("number-rows-repeated")), 0);
                if attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible") {
                    marks.hidden_rows.extend((row..next_row).take(1000));
                }
            }
            ("table-cell" | "covered-table-cell", Some((_, marks))) => {
                let (down, across) =
                    (count("number-rows-spanned") - 1, count("number-columns-spanned") as usize - 1);
                let area =
                    Merge { rows: (row, row.saturating_add(down)), columns: (column, column + across) };
                marks.merges.extend((down > 0 || across > 0).then_some(area));
                column += count("number-columns-repeated") as usize;
            }
            _ => {}
        }
    })?;
    Ok(sheets.into_iter().collect())
}

/// For each sheet, in the workbook's order.
pub fn xls_hidden_rows(bytes: &[u8]) -> Vec<HashSet<u32>> {
    const SHEET: u16 = 0x0085;
    const ROW: u16 = 0x0208;
    let mut stream = Vec::new();
    let file = cfb::CompoundFile::open(Cursor::new(bytes));
    file.and_then(|mut file| file.open_stream("Workbook")?.read_to_end(&mut stream)).ok();

    let starts =
        records(&stream).filter(|(kind, _)| *kind == SHEET).filter_map(|(_, data)| data.first_chunk());
    let hidden = |(kind, data): (u16, &[u8])| {
        (kind == ROW && data.get(12)? & 0x20 != 0)
            .then(|| u32::from(u16::from_le_bytes([data[0], data[1]])) + 1)
    };
    let sheets = starts.map(|start| stream.get(u32::from_le_bytes(*start) as usize..).unwrap_or_default());
    sheets.map(|sheet| records(sheet).filter_map(hidden).collect()).collect()
}

/// The kind and data of each record, up to the one that ends this part of the stream.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    const END: u16 = 0x000a;
    let all = std::iter::from_fn(move || {
        let ([kind_0, kind_1, length_0, length_1], rest) = stream.split_first_chunk()?;
        let data;
        (data, stream) = rest.split_at_checked(u16::from_le_bytes([*length_0, *length_1]).into())?;
        Some((u16::from_le_bytes([*kind_0, *kind_1]), data))
    });
    all.take_while(|(kind, _)| *kind != END)
}

/// Goes through the XML of the part whose name ends so, if there is one.
fn scan(archive: &mut Archive, ending: &str, mut see: impl FnMut(&Event)) -> Result<()> {
    let ending = format!("/{}", ending.to_lowercase());
    let count = archive.len();
    let is_wanted = |index: &usize| {
        let name = archive.by_index_raw(*index).ok().and_then(|part| Some(part.name().ok()?.to_lowercase()));
        name.is_some_and(|name| format!("/{}", name.replace('\\', "/")).ends_with(&ending))
    };
    let Some(index) = (0..count).find(is_wanted) else { return Ok(()) };
    let mut reader = Reader::from_reader(BufReader::with_capacity(
        1 << 16,
        archive.by_index(index).map_err(Error::damaged)?,
    ));
    (reader.config_mut().expand_empty_elements, reader.config_mut().check_end_names) = (true, false);
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(Error::damaged)? {
            Event::Eof => return Ok(()),
            event => see(&event),
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

fn is_set(tag: &BytesStart, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}

fn merge(area: &str) -> Option<Merge> {
    let (first, last) = area.split_once(':').and_then(|(first, last)| place(first).zip(place(last)))?;
    Some(Merge { rows: (first.0, last.0), columns: (first.1, last.1) })
}

/// `B4` is row 4, column place 1.
fn place(name: &str) -> Option<(u32, usize)> {
    let (letters, digits) = name
        .split_at(name.find(|sign: char| !sign.is_ascii_uppercase()).filter(|end| (1..=3).contains(end))?);
    Some((
        digits.parse().ok()?,
        letters.bytes().fold(0, |sum, letter| sum * 26 + usize::from(letter - b'@')) - 1,
    ))
}
