//! The `read_file` tool. It gives as many whole lines as the model has room for, and says which
//! part of the file they are.

use std::ops::Range;

use deskhand_documents::Opened;
use deskhand_documents::read::{Part, Position};
use deskhand_protocol::{Fault, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::documents::wording::{self, counted};
use crate::reach::Place;
use crate::tools::built_in::{BuiltIn, Does, argument, given, path, schema};
use crate::tools::{Output, Scope};
use crate::workers::scans;
use crate::{Result, tokens};

/// For the lines that say what was not read, and how to read on.
pub const NOTE_TOKENS: usize = 90;
const SOURCES: usize = 8;
/// Each scanned page takes minutes on a CPU.
const SCANS_AT_ONCE: usize = 3;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "read_file",
        title: text!("Read a file", "读取文件"),
        description: "Read a document.",
        schema: schema(
            json!({"path": "", "page": {"type": ["string", "integer"], "description": "Or range, or heading"}, "from_line": {"type": "integer"}}),
            &["path"],
        ),
        label: |arguments| {
            let path = path(arguments);
            text!("Reading {path}", "读取 {path}")
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let file = scope.find(argument(&arguments, "path")).await?;
    let (page, sheet) = (given(&arguments, "page"), given(&arguments, "sheet").filter(|_| file.is_table()));
    let wanted = |parts: &[Part]| {
        let chosen = page
            .as_ref()
            .or(sheet.as_ref())
            .filter(|_| parts.len() > 1)
            .map_or(Ok(0..parts.len()), |page| choose(parts, page));
        chosen.map_err(|advice| Fault::unfit(&file.shown).because(advice))
    };
    let opened =
        scans::open(scope, &file, wanted, if scope.room == usize::MAX { usize::MAX } else { SCANS_AT_ONCE })
            .await?;
    let chosen = wanted(&opened.document.parts)?;
    let first_line = (arguments["from_line"].as_f64().unwrap_or(1.0) as usize).max(1);
    extract(&file, &opened, chosen, first_line, scope.room)
}

/// The chosen parts, from a line of them on.
pub fn extract(
    file: &Place,
    opened: &Opened,
    chosen: Range<usize>,
    first: usize,
    room: usize,
) -> Result<Output> {
    let parts = &opened.document.parts;
    let (mut whole, mut starts) = (String::new(), Vec::new());
    for part in &parts[chosen.clone()] {
        starts.push(whole.len());
        whole += &part.marked();
    }
    let total = whole.lines().count();
    if first > total.max(1) {
        return Err(Fault::unfit(&file.shown).because(format!("It has only {total} lines.")));
    }
    let start: usize = whole.split_inclusive('\n').take(first - 1).map(str::len).sum();
    let lines = tokens::whole_lines(&whole[start..], room.saturating_sub(NOTE_TOKENS));
    let last = first - 1 + lines.lines().count();
    let mut output = Output {
        notices: wording::notices(&file.shown, opened),
        ..Output::new(lines, counted(total, "line", "行"))
    };
    if whole.trim().is_empty() {
        return Ok(Output { text: "There is no text in it.".into(), ..output });
    }

    let part_at = |offset: usize| chosen.start + starts.partition_point(|start| *start <= offset) - 1;
    let covered = part_at(start)..=part_at(start + lines.len() - 1);
    let (from, to) = (&parts[*covered.start()].position, &parts[*covered.end()].position);
    if let Some(marker) = from.marker().filter(|marker| !lines.starts_with(marker)) {
        output.text.insert_str(0, &format!("{marker}\n"));
    }
    let is_partial = lines.len() < whole.len();
    let extent = match (parts.len(), is_partial) {
        (1, true) => text!("lines {first}–{last} of {total}", "第 {first}–{last} 行，共 {total} 行"),
        (1, false) if *from == Position::Whole => counted(total, "line", "行"),
        _ => wording::span(from, to),
    };
    output.sources = match covered.clone().count() {
        2..=SOURCES => covered
            .map(|index| {
                wording::source(file, wording::span(&parts[index].position, &parts[index].position), index)
            })
            .collect(),
        _ => vec![wording::source(file, extent.clone(), *covered.start())],
    };
    if last < total {
        output.text += &format!("[Only {}. For more, use from_line {}.]", extent.en, last + 1);
    }
    if is_partial || chosen.len() < parts.len() {
        output.notices.push(Fault::partly_read(&file.shown, &extent));
    }
    if !opened.document.unread_pages.is_empty() {
        output.text +=
            &format!("\n[Page {} could not be read.]", wording::numbers(&opened.document.unread_pages, 5));
    }
    if opened.detected.kind.is_table() && room < usize::MAX {
        output.text += "\n[To total or count, use query_table.]";
    }
    Ok(Output { summary: Some(extent), ..output })
}

/// The parts that a number, a range of numbers or a name stands for.
fn choose(parts: &[Part], written: &str) -> std::result::Result<Range<usize>, String> {
    fn name(part: &Part) -> Option<&str> {
        if let Position::Section(name) | Position::Sheet(name) = &part.position { Some(name) } else { None }
    }
    let lower = written.to_lowercase();
    let named = |fits: &dyn Fn(String) -> bool| {
        parts.iter().position(|part| name(part).is_some_and(|name| fits(name.to_lowercase())))
    };
    let numbers: Vec<usize> =
        written.split(|sign: char| !sign.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    let is_bare_number = written.parse::<usize>().is_ok();
    match (
        named(&|name| name == lower).or_else(|| named(&|name| !is_bare_number && name.contains(&lower))),
        numbers.iter().min().zip(numbers.iter().max()),
    ) {
        // A section takes its sub-sections with it.
        (Some(index), _) => {
            let level = |part: &Part| part.text.bytes().take_while(|sign| *sign == b'#').count();
            Ok(index
                ..index
                    + 1
                    + parts[index + 1..].iter().take_while(|part| level(part) > level(&parts[index])).count())
        }
        (None, Some((first @ 1.., last))) if *first <= parts.len() => Ok(first - 1..parts.len().min(*last)),
        _ if lower == "all" => Ok(0..parts.len()),
        _ => Err(format!(
            "It has parts 1 to {}. {}",
            parts.len(),
            parts.iter().filter_map(name).take(30).collect::<Vec<_>>().join("; ")
        )),
    }
}
