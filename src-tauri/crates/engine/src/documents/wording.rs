//! Faults, notices and positions in documents, for people.

use deskhand_documents::read::Position;
use deskhand_documents::{Error, FILE_BYTES, MOST_CELLS, Opened, UNPACKED_BYTES};
use deskhand_protocol::{Fault, Source, Text, text};

use crate::reach::Place;
use crate::tools::excerpt;

pub fn fault(shown: &str, error: Error) -> Fault {
    match error {
        Error::Scanned => Fault::scanned(shown),
        Error::PasswordProtected => Fault::password_protected(shown),
        Error::Damaged(cause) => Fault::damaged(shown).because(cause),
        Error::WronglyNamed(what) => Fault::wrongly_named(shown).because(format!("It is {what}.")),
        Error::Unsupported => Fault::unsupported_kind(shown),
        Error::TooLarge => Fault::file_too_large(shown, FILE_BYTES >> 20),
        Error::UnpacksTooLarge => {
            Fault::file_too_large(shown, UNPACKED_BYTES >> 20).because("That is its size when unpacked.")
        }
        Error::TooManyCells => Fault::too_many_cells(shown, MOST_CELLS / 1_000_000),
        Error::Unreadable(cause) => Fault::file_unusable(shown).because(cause),
        Error::Storage(cause) if cause.contains("full") || cause.contains("space") => Fault::disk_full(),
        Error::Storage(cause) => Fault::database_unusable().because(cause),
        Error::Unfit(advice) => Fault::unfit(shown).because(advice),
    }
}

/// What the user should know about any reading of this file.
pub fn notices(shown: &str, opened: &Opened) -> Vec<Fault> {
    let kind = format!("{:?}", opened.detected.kind).to_uppercase();
    let misnamed = opened.detected.misnamed.then(|| Fault::read_as_other_kind(shown, kind));
    let pages = &opened.document.unread_pages;
    misnamed
        .into_iter()
        .chain(opened.is_recognised.then(|| Fault::read_from_picture(shown)))
        .chain((!pages.is_empty()).then(|| Fault::pages_unread(shown, numbers(pages, 20))))
        .collect()
}

pub fn numbers(all: &[u32], most: usize) -> String {
    let listed = all.iter().take(most).map(u32::to_string).collect::<Vec<_>>().join(", ");
    if all.len() > most { listed + ", …" } else { listed }
}

/// The parts from `first` to `last`.
pub fn span(first: &Position, last: &Position) -> Text {
    let name = |position: &Position| match position {
        Position::Sheet(name) | Position::Section(name) => excerpt(name),
        Position::Page(number) | Position::Slide(number) => number.to_string(),
        Position::Whole => "…".into(),
    };
    let names = if first == last { name(first) } else { format!("{}–{}", name(first), name(last)) };
    match last {
        Position::Page(_) => text!("p. {names}", "第 {names} 页"),
        Position::Slide(_) => text!("slide {names}", "第 {names} 张幻灯片"),
        Position::Sheet(_) => text!("sheet {names}", "工作表 {names}"),
        Position::Section(_) => text!("“{names}”", "“{names}”"),
        Position::Whole => text!("text", "正文"),
    }
}

pub fn source(file: &Place, detail: Text, part: usize) -> Source {
    Source {
        file: Some(file.shown.clone()),
        detail,
        path: Some(file.whole()),
        part: u32::try_from(part).ok(),
        quote: None,
    }
}

/// A count with its noun: `counted(3, "row", "行")`.
pub fn counted(count: impl TryInto<u64>, noun: &str, measure: &str) -> Text {
    let count = count.try_into().unwrap_or_default();
    Text {
        en: format!("{count} {noun}{}", if count == 1 { "" } else { "s" }),
        zh: format!("{count} {measure}"),
    }
}
