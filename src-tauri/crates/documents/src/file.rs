//! A file of any kind, as text.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::kind::{self, Detected, Kind};
use crate::read::{self, Document, Part, Position};
use crate::sentences::{self, Sentence};
use crate::{Error, FILE_BYTES, Result, query, sheet, text};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opened {
    pub detected: Detected,
    pub document: Document,
    /// Some of its text has been filled in by a vision model.
    pub is_recognised: bool,
}

pub fn open(path: &Path) -> Result<Opened> {
    let bytes = bytes_of(path)?;
    let detected = kind::detect(&file_name(path), &bytes)?;
    let parts = match detected.kind {
        Kind::Csv => vec![Part { position: Position::Whole, text: text::decode(&bytes) }],
        Kind::Sqlite => query::database_parts(path)?,
        kind if kind.is_table() => {
            let sheets = sheet::load(kind, &bytes)?.into_iter();
            sheets
                .map(|sheet| Part { text: sheet.to_markdown(), position: Position::Sheet(sheet.name) })
                .collect()
        }
        kind => return Ok(Opened { document: read::read(kind, &bytes)?, detected, is_recognised: false }),
    };
    Ok(Opened { detected, is_recognised: false, document: Document { parts, unread_pages: Vec::new() } })
}

impl Opened {
    pub fn sentences(&self) -> Vec<Sentence> {
        sentences::of(
            &self.document.parts,
            matches!(self.detected.kind, Kind::Text | Kind::Markdown | Kind::Eml) || self.is_recognised,
        )
    }

    pub fn text(&self) -> String {
        self.document.parts.iter().map(Part::marked).collect()
    }
}

impl Part {
    /// The text under a line that names its page, slide or sheet. A section has its own heading.
    pub fn marked(&self) -> String {
        match self.position.marker() {
            Some(marker) => format!("{marker}\n{}\n\n", self.text.trim_end()),
            None if self.position == Position::Whole || self.text.ends_with('\n') => self.text.clone(),
            None => format!("{}\n\n", self.text),
        }
    }
}

impl Position {
    pub fn marker(&self) -> Option<String> {
        match self {
            Self::Page(number) => Some(format!("[Page {number}]")),
            Self::Slide(number) => Some(format!("[Slide {number}]")),
            Self::Sheet(name) => Some(format!("[Sheet {name}]")),
            Self::Section(_) | Self::Whole => None,
        }
    }
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: std::io::Error| Error::Unreadable(error.to_string());
    if fs::metadata(path).map_err(unreadable)?.len() > FILE_BYTES {
        return Err(Error::TooLarge);
    }
    fs::read(path).map_err(unreadable)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Tells one content from another. It is no defence against someone who wants two to look alike.
pub fn version(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}
