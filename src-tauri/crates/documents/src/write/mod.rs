//! Makes new documents in memory. Nothing in the given text ever becomes a formula or markup.

pub(crate) mod cell;
mod docx;
mod eml;
mod rows;
mod sheet;

pub use docx::docx;
pub use eml::{Draft, eml};
pub use rows::rows;
pub use sheet::{csv, xlsx, xlsx_typed};

/// Escapes text for an XML element or attribute, and drops the characters that XML forbids.
pub(crate) fn escape(text: &str) -> String {
    let legal =
        |c: &char| !matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().filter(legal).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
