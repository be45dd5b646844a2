//! The binary Word and PowerPoint files of 1997 to 2003, which WPS Office also saves as its own.

mod doc_file;
mod doc_lists;

use std::io::Cursor;

use office_oxide::doc::DocError;
use office_oxide::ir::{DocumentIR, Element, InlineContent, List, Table};
use office_oxide::ppt::PptError;
use office_oxide::{DocumentFormat, OfficeError};

use self::doc_lists::Markers;
use super::blocks::{self, Block};
use super::grid::{Cell, Grid};
use super::{Part, Position, pptx};
use crate::{Error, Result};

pub fn doc(bytes: &[u8]) -> Result<Vec<Part>> {
    let (mut content, mut margins) = (Vec::new(), Vec::new());
    let sections = open(bytes, DocumentFormat::Doc)?.sections;
    let mut markers = Markers::of(bytes).unwrap_or_default();
    for section in sections {
        content.extend(convert(&section.elements, &mut markers));
        let headers = [section.header, section.first_page_header, section.even_page_header];
        let footers = [section.footer, section.first_page_footer, section.even_page_footer];
        for (label, group) in [("Header", headers), ("Footer", footers)] {
            margins.extend(group.iter().flatten().map(|m| (label, unnumbered(&m.content))));
        }
    }
    Ok(blocks::sections(content).into_iter().chain(blocks::margins(margins)).collect())
}

pub fn ppt(bytes: &[u8]) -> Result<Vec<Part>> {
    let parts = open(bytes, DocumentFormat::Ppt)?.sections.into_iter().zip(1..).map(|(slide, number)| {
        let notes = convert(&slide.speaker_notes.unwrap_or_default(), &mut Markers::default());
        Part {
            position: Position::Slide(number),
            text: pptx::with_notes(convert(&slide.elements, &mut Markers::default()), &notes),
        }
    });
    Ok(parts.collect())
}

fn open(bytes: &[u8], format: DocumentFormat) -> Result<DocumentIR> {
    let document = office_oxide::Document::from_reader(Cursor::new(bytes.to_vec()), format);
    let document = document.map_err(|error| match error {
        OfficeError::Doc(DocError::Encrypted) | OfficeError::Ppt(PptError::Encrypted) => {
            Error::PasswordProtected
        }
        OfficeError::Doc(DocError::UnsupportedVersion(_)) => Error::Unsupported,
        other => Error::damaged(other),
    })?;
    let is_cut = document.as_doc().is_some_and(|doc| !doc.text_complete())
        || document.as_ppt().is_some_and(|ppt| !ppt.text_complete());
    if is_cut { Err(Error::damaged("part of its text is missing")) } else { Ok(document.to_ir()) }
}

fn convert(elements: &[Element], markers: &mut Markers) -> Vec<Block> {
    let mut out = Vec::new();
    for element in elements {
        match element {
            Element::Heading(heading) => {
                let text = text(&heading.content);
                let number = markers.take(&text).filter(|marker| marker != "-").unwrap_or_default();
                out.extend(blocks::heading(heading.level.into(), &format!("{number} {text}")));
            }
            Element::Paragraph(paragraph) => {
                let text = text(&paragraph.content);
                out.extend(blocks::item(0, &markers.take(&text).unwrap_or_default(), &text));
            }
            Element::Table(table) => out.push(Block::Table(grid(table, markers))),
            Element::List(list) => items(list, 0, markers, &mut out),
            Element::TextBox(text_box) => out.extend(convert(&text_box.content, &mut Markers::default())),
            Element::CodeBlock(code) => out.extend(blocks::paragraph(&code.content)),
            Element::Footnote(note) | Element::Endnote(note) => {
                out.extend(blocks::item(0, "Note:", &unnumbered(&note.content)));
            }
            _ => {}
        }
    }
    out
}

fn unnumbered(elements: &[Element]) -> String {
    blocks::inline(&convert(elements, &mut Markers::default()))
}

fn text(content: &[InlineContent]) -> String {
    let pieces = content.iter().map(|piece| match piece {
        InlineContent::Text(span) => span.text.as_str(),
        InlineContent::LineBreak => "\n",
        _ => "",
    });
    pieces.collect()
}

/// An item whose number is not known gets a dash, since a guessed number would be cited.
fn items(list: &List, depth: usize, markers: &mut Markers, out: &mut Vec<Block>) {
    for item in &list.items {
        let text = unnumbered(&item.content);
        out.extend(blocks::item(depth, markers.take(&text).as_deref().unwrap_or("-"), &text));
        if let Some(nested) = &item.nested {
            items(nested, depth + 1, markers, out);
        }
    }
}

fn grid(table: &Table, markers: &mut Markers) -> Grid {
    let rows = table.rows.iter().map(|row| {
        let cells = row.cells.iter().map(|cell| Cell {
            text: blocks::inline(&convert(&cell.content, markers)),
            columns: cell.col_span as usize,
            rows: cell.row_span as usize,
        });
        cells.collect()
    });
    Grid::of_cells(rows.collect())
}
