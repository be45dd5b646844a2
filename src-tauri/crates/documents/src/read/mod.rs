//! Turns a document into compact Markdown, in parts that can be cited.
//!
//! A model pays for every token, so the text keeps structure (headings, numbers, tables) and drops
//! looks. The parsers may panic or run long on a bad file: call them where they can be stopped.

mod blocks;
mod docx;
mod eml;
mod grid;
mod html;
mod legacy;
mod markdown;
mod numbering;
mod numerals;
pub(crate) mod package;
pub(crate) mod pdf;
mod pptx;
mod rtf;
mod xml;

use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::{Error, Result, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub parts: Vec<Part>,
    /// Pages of a PDF that are only pictures, or whose text cannot be decoded. Their parts are empty.
    pub unread_pages: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub position: Position,
    pub text: String,
}

/// Pages and slides count from one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Position {
    Page(u32),
    Slide(u32),
    Sheet(String),
    /// The heading that the part starts with.
    Section(String),
    /// A text without divisions, or what stands under no heading.
    Whole,
}

/// Reads any kind but the tables, which are [`Error::Unsupported`] here.
pub fn read(kind: Kind, bytes: &[u8]) -> Result<Document> {
    let whole = |text| vec![Part { position: Position::Whole, text }];
    let parts = match kind {
        Kind::Pdf => return pdf::read(bytes),
        Kind::Docx => docx::read(bytes)?,
        Kind::Pptx => pptx::read(bytes)?,
        Kind::Doc => legacy::doc(bytes)?,
        Kind::Ppt => legacy::ppt(bytes)?,
        Kind::Rtf => blocks::sections(rtf::blocks(bytes)?),
        Kind::Html => blocks::sections(html::blocks(&text::decode(bytes))),
        Kind::Markdown => markdown::sections(&text::decode(bytes)),
        Kind::Eml => whole(eml::read(bytes)?),
        Kind::Json | Kind::Text => whole(text::decode(bytes)),
        Kind::Xlsx | Kind::Xlsb | Kind::Xls | Kind::Ods | Kind::Csv | Kind::Sqlite => {
            return Err(Error::Unsupported);
        }
    };
    Ok(Document { parts, unread_pages: Vec::new() })
}

/// The tables of an HTML file, as rows of equal length. A merged cell's text is repeated in every
/// place that it covers. A table that only frames other tables is left out.
pub fn html_tables(bytes: &[u8]) -> Vec<Vec<Vec<String>>> {
    let tables = html::blocks(&text::decode(bytes)).into_iter().filter_map(|block| match block {
        blocks::Block::Table(grid) => Some(grid.filled()),
        blocks::Block::Heading(..) | blocks::Block::Line(_) => None,
    });
    tables.collect()
}
