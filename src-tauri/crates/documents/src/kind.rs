//! Tells what a file is. The content decides; the extension only tells kinds of plain text apart.

use std::io::Cursor;

use office_oxide::cfb::CfbReader;
use serde::{Deserialize, Serialize};

use crate::read::package::Package;
use crate::{Error, Result, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Pdf,
    Docx,
    Pptx,
    Doc,
    Ppt,
    Rtf,
    Xlsx,
    Xlsb,
    Xls,
    Ods,
    /// Separated by commas, semicolons or tabs.
    Csv,
    Sqlite,
    Html,
    Json,
    /// An email, or a web page saved as one file, which has the same form.
    Eml,
    Markdown,
    Text,
}

impl Kind {
    pub fn is_table(self) -> bool {
        matches!(self, Self::Xlsx | Self::Xlsb | Self::Xls | Self::Ods | Self::Csv | Self::Sqlite)
    }

    /// Whether any text at all may be a file of this kind.
    fn is_text(self) -> bool {
        matches!(self, Self::Csv | Self::Html | Self::Json | Self::Eml | Self::Markdown | Self::Text)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Detected {
    pub kind: Kind,
    /// The extension promises another kind of document.
    pub misnamed: bool,
}

const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
const ZIP: &[u8] = b"PK\x03\x04";
const SQLITE: &[u8] = b"SQLite format 3\0";
const PDF: &[u8] = b"%PDF-";
/// Enough to see how a text begins, without decoding all of a large one.
const HEAD_BYTES: usize = 8192;

pub fn detect(name: &str, bytes: &[u8]) -> Result<Detected> {
    let promised = promised_by(name);
    match content(bytes, promised)? {
        Content::Document(kind) => {
            Ok(Detected { kind, misnamed: !promised.is_empty() && !promised.contains(&kind) })
        }
        Content::Other(_) if promised.is_empty() => Err(Error::Unsupported),
        Content::Other(what) => Err(Error::WronglyNamed(what.into())),
        Content::Unknown if promised.first().is_some_and(|kind| !kind.is_text() && *kind != Kind::Sqlite) => {
            Err(Error::damaged("its first bytes belong to no known kind of file"))
        }
        Content::Unknown => Err(Error::Unsupported),
    }
}

/// Whether an indexer should try a file. Office's and LibreOffice's lock files are left out.
pub fn is_document_name(name: &str) -> bool {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    !file.starts_with("~$") && !file.starts_with(".~") && !promised_by(file).is_empty()
}

fn promised_by(name: &str) -> &'static [Kind] {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match extension.to_ascii_lowercase().as_str() {
        "pdf" => &[Kind::Pdf],
        "docx" | "docm" | "dotx" | "dotm" => &[Kind::Docx],
        "pptx" | "pptm" | "potx" | "potm" | "ppsx" | "ppsm" => &[Kind::Pptx],
        "xlsx" | "xlsm" | "xltx" | "xltm" => &[Kind::Xlsx],
        "doc" | "dot" => &[Kind::Doc],
        "ppt" | "pot" | "pps" => &[Kind::Ppt],
        "xls" | "xlt" => &[Kind::Xls],
        "wps" | "wpt" => &[Kind::Doc, Kind::Docx],
        "dps" | "dpt" => &[Kind::Ppt, Kind::Pptx],
        "et" | "ett" => &[Kind::Xls, Kind::Xlsx],
        "rtf" => &[Kind::Rtf],
        "xlsb" => &[Kind::Xlsb],
        "ods" | "ots" => &[Kind::Ods],
        "csv" | "tsv" => &[Kind::Csv],
        "sqlite" | "sqlite3" | "db" | "db3" => &[Kind::Sqlite],
        "html" | "htm" | "xhtml" => &[Kind::Html],
        "json" | "jsonl" => &[Kind::Json],
        "eml" | "mht" | "mhtml" => &[Kind::Eml],
        "md" | "markdown" => &[Kind::Markdown],
        "txt" | "text" | "log" => &[Kind::Text],
        _ => &[],
    }
}

enum Content {
    Document(Kind),
    /// Recognised, but not a document.
    Other(&'static str),
    Unknown,
}

fn content(bytes: &[u8], promised: &[Kind]) -> Result<Content> {
    let named = promised.first().copied();
    let named_text = named.filter(|kind| kind.is_text());
    if bytes.is_empty() && named_text.is_none() {
        return Err(Error::damaged("the file is empty"));
    }
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    // PDF viewers allow a kilobyte of anything before the signature, but a text may quote it there.
    let late_pdf = || head.windows(PDF.len()).take(1024).any(|window| window == PDF);
    if head.starts_with(ZIP) {
        return zipped(bytes);
    } else if head.starts_with(COMPOUND_FILE) {
        return compound(bytes);
    } else if head.starts_with(SQLITE) {
        return Ok(Content::Document(Kind::Sqlite));
    } else if head.starts_with(PDF) || named == Some(Kind::Pdf) && late_pdf() {
        return pdf(bytes);
    } else if head.starts_with(b"{\\rtf") {
        return Ok(Content::Document(Kind::Rtf));
    } else if named_text.is_none() && [ZIP, COMPOUND_FILE, SQLITE, PDF].iter().any(|s| s.starts_with(head)) {
        return Err(Error::damaged("the file ends within its signature"));
    }
    let Some(head) = text::decode_plain(head) else { return Ok(binary(head)) };
    Ok(match (named_text, marked_up(&head), named) {
        (Some(kind), ..) | (None, Some(kind), _) => Content::Document(kind),
        (None, None, None) => Content::Document(Kind::Text),
        (None, None, Some(_)) if head.trim_start().starts_with("<?xml") => Content::Other("XML text"),
        (None, None, Some(kind)) if kind.is_table() && kind != Kind::Sqlite && is_delimited(&head) => {
            Content::Document(Kind::Csv)
        }
        (None, None, Some(_)) => Content::Other("plain text"),
    })
}

/// A PDF ends with a pointer to its index. A parser would rebuild a cut one, short of some pages.
fn pdf(bytes: &[u8]) -> Result<Content> {
    let last = bytes.windows(9).rfind(|word| *word == b"startxref" || word.ends_with(b" 0 obj"));
    match last {
        Some(b"startxref") => Ok(Content::Document(Kind::Pdf)),
        _ => Err(Error::damaged("the file ends early")),
    }
}

fn zipped(bytes: &[u8]) -> Result<Content> {
    let mut package = Package::open(bytes)?;
    if let Some(media_type) = package.text("mimetype")? {
        if !media_type.contains("opendocument.spreadsheet") {
            return Ok(Content::Other("an OpenDocument text, presentation or e-book"));
        }
        let manifest = package.text("META-INF/manifest.xml")?.unwrap_or_default();
        if manifest.contains("encryption-data") {
            return Err(Error::PasswordProtected);
        }
        return Ok(Content::Document(Kind::Ods));
    }
    let Some(main) = package.main_part()? else { return Ok(Content::Other("a zip archive")) };
    let main = main.to_ascii_lowercase();
    Ok(match main.rsplit('/').next().unwrap_or_default() {
        "workbook.bin" => Content::Document(Kind::Xlsb),
        file if main.starts_with("xl/") || file == "workbook.xml" => Content::Document(Kind::Xlsx),
        file if main.starts_with("ppt/") || file == "presentation.xml" => Content::Document(Kind::Pptx),
        _ if main.starts_with("visio/") => Content::Other("a Visio drawing"),
        _ => Content::Document(Kind::Docx),
    })
}

fn compound(bytes: &[u8]) -> Result<Content> {
    let file = CfbReader::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    if file.has_root_entry("EncryptedPackage") {
        return Err(Error::PasswordProtected);
    }
    let streams = [
        ("WordDocument", Kind::Doc),
        ("PowerPoint Document", Kind::Ppt),
        ("Workbook", Kind::Xls),
        ("Book", Kind::Xls),
    ];
    match streams.into_iter().find(|(stream, _)| file.has_root_entry(stream)) {
        Some((_, kind)) => Ok(Content::Document(kind)),
        None if file.entries().is_empty() || !file.warnings().is_empty() => {
            Err(Error::damaged("its directory is incomplete"))
        }
        None => Err(Error::Unsupported),
    }
}

fn binary(head: &[u8]) -> Content {
    match head {
        [0x89, b'P', b'N', b'G', ..] => Content::Other("a PNG image"),
        [0xFF, 0xD8, 0xFF, ..] => Content::Other("a JPEG image"),
        [b'G', b'I', b'F', b'8', ..] => Content::Other("a GIF image"),
        [b'B', b'M', ..] => Content::Other("a BMP image"),
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => Content::Other("a TIFF image"),
        [b'R', b'I', b'F', b'F', ..] | [_, _, _, _, b'f', b't', b'y', b'p', ..] => {
            Content::Other("an image, sound or video")
        }
        [b'M', b'Z', ..] | [0x7F, b'E', b'L', b'F', ..] => Content::Other("a program"),
        [b'R', b'a', b'r', b'!', ..] | [b'7', b'z', 0xBC, ..] | [0x1F, 0x8B, ..] => {
            Content::Other("a compressed archive")
        }
        _ => Content::Unknown,
    }
}

/// Web applications export "Word" and "Excel" files as HTML, bare or wrapped in MIME.
fn marked_up(head: &str) -> Option<Kind> {
    let head = head.trim_start().to_ascii_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| head.contains(mark));
    if head.starts_with('<') {
        let is_office_xml = has(&["<workbook", "<w:worddocument", "<pkg:package"]);
        let is_html = has(&["<!doctype html", "<html", "<body", "<table", "<meta", "<style", "<div", "<p>"]);
        return (is_html && !is_office_xml).then_some(Kind::Html);
    }
    let mut headers = head.lines().take_while(|line| !line.is_empty());
    headers.any(|line| line.starts_with("mime-version:")).then_some(Kind::Eml)
}

fn is_delimited(head: &str) -> bool {
    let lines_with = |separator| head.lines().take(20).filter(|line| line.contains(separator)).count();
    lines_with('\t') >= 1 || lines_with(',') >= 2 || lines_with(';') >= 2
}
