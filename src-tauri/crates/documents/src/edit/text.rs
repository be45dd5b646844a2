//! Edits a text file by splicing bytes, so that everything outside the edit stays as it was, even
//! bytes that are not valid in the file's encoding.
//!
//! With `csv` set, a cell that the edit would make a formula stays text, and an ASCII file that
//! gains other characters gains the byte-order mark that Excel needs to read them.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::{Change, Edited, unfit};
use crate::csv::{defuse, formula_starts};
use crate::{Error, Result};

/// Adds `text` on a new line. The file ends in a line break if it did before, or if `text` does.
pub fn append(bytes: &[u8], text: &str, csv: bool) -> Result<Edited> {
    if text.is_empty() {
        return unfit("There is nothing to add. Give the text to add.");
    }
    let file = File::open(bytes)?;
    let ended = file.text.ends_with(['\n', '\r']);
    let lead = if ended || file.text.is_empty() { "" } else { "\n" };
    let tail = if ended && !text.ends_with('\n') { "\n" } else { "" };
    let end = file.text.len();
    let (bytes, added) = file.splice(end..end, &format!("{lead}{text}{tail}"), csv)?;
    let place = (file.line_at(end) + lead.len()).to_string();
    let after = unix(&added).trim_matches('\n').into();
    Ok(Edited { bytes, changes: vec![Change { place, before: String::new(), after }] })
}

/// Replaces the one occurrence of `old`, whichever line endings it is written with.
pub fn replace(bytes: &[u8], old: &str, new: &str, csv: bool) -> Result<Edited> {
    let file = File::open(bytes)?;
    let (text, old) = (unix(&file.text), unix(old));
    let Some(start) = text.find(&old).filter(|_| !old.is_empty()) else {
        return unfit("The old text is not in the file. Read the file and copy the text exactly.");
    };
    if text.rfind(&old) != Some(start) {
        return unfit("The old text is in the file more than once. Include more of the text around it.");
    }
    let original = |offset: usize| {
        let bytes = file.text.as_bytes();
        let mut kept = (0..bytes.len()).filter(|&at| at == 0 || &bytes[at - 1..=at] != b"\r\n");
        kept.nth(offset).unwrap_or(bytes.len())
    };
    let range = original(start)..original(start + old.len());
    let place = file.line_at(range.start).to_string();
    let (bytes, added) = file.splice(range, new, csv)?;
    Ok(Edited { bytes, changes: vec![Change { place, before: old, after: unix(&added) }] })
}

fn unix(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

struct File<'a> {
    mark: &'a [u8],
    body: &'a [u8],
    encoding: &'static Encoding,
    text: String,
}

impl<'a> File<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let encoding = crate::text::encoding_of(bytes);
        let (mark, body) = bytes.split_at(Encoding::for_bom(bytes).map_or(0, |(_, length)| length));
        let text = encoding.decode_without_bom_handling(body).0.into_owned();
        if text.contains('\0') || text.starts_with("%PDF-") {
            return unfit("This is not a text file, so it cannot be changed as text.");
        }
        Ok(Self { mark, body, encoding, text })
    }

    fn line_at(&self, offset: usize) -> usize {
        unix(&self.text[..offset]).matches('\n').count() + 1
    }

    /// Gives the new file, and the text that took the place of `range`.
    fn splice(&self, range: Range<usize>, new: &str, csv: bool) -> Result<(Vec<u8>, String)> {
        let mut new = unix(new).replace('\n', self.line_ending());
        if csv {
            let was_formula = !range.is_empty() && formula_starts(&self.text).contains(&range.end);
            let whole = [&self.text[..range.start], &new, &self.text[range.end..]].concat();
            let starts = formula_starts(&whole).into_iter().filter_map(|at| at.checked_sub(range.start));
            new = defuse(&new, starts.filter(|&at| at < new.len() || (at == new.len() && !was_formula)));
        }
        let needs_mark = csv && self.mark.is_empty() && self.body.is_ascii() && !new.is_ascii();
        let mark = if needs_mark { "\u{feff}".as_bytes() } else { self.mark };
        let (start, end) = (self.byte_at(range.start)?, self.byte_at(range.end)?);
        let added = self.encode(&new)?;
        if [UTF_16LE, UTF_16BE].contains(&self.encoding) && start % 2 == 1 {
            return Err(Error::damaged("the text ends in the middle of a character"));
        }
        Ok(([mark, &self.body[..start], &added, &self.body[end..]].concat(), new))
    }

    /// The commonest line ending, or that of Windows for a file that has none.
    fn line_ending(&self) -> &'static str {
        let [both, feeds, returns] = ["\r\n", "\n", "\r"].map(|ending| self.text.matches(ending).count());
        let counts = [(returns - both, "\r"), (feeds - both, "\n"), (both, "\r\n")];
        counts.into_iter().max_by_key(|&(count, _)| count).map_or("\r\n", |(_, ending)| ending)
    }

    /// Where the bytes divide as the text does at `offset`.
    fn byte_at(&self, offset: usize) -> Result<usize> {
        if offset == self.text.len() {
            return Ok(self.body.len());
        }
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let (mut read, mut written, mut output) = (0, 0, [0; 4096]);
        while written < offset && read < self.body.len() {
            // A byte yields at most three, so these strides slow down in time.
            let stride = ((offset - written) / 8).clamp(1, 1000).min(self.body.len() - read);
            written += decoder.decode_to_utf8(&self.body[read..read + stride], &mut output, false).2;
            read += stride;
        }
        // The decoder reports an invalid sequence only after reading a few bytes past it.
        let divides = |&at: &usize| {
            self.encoding.decode_without_bom_handling(&self.body[at..]).0 == self.text[offset..]
        };
        (read.saturating_sub(4)..=read)
            .rev()
            .find(divides)
            .ok_or_else(|| Error::damaged("invalid bytes beside the text"))
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>> {
        if self.encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let survives =
            |text: &str| self.encoding.decode_without_bom_handling(&self.encoding.encode(text).0).0 == text;
        if !survives(text) {
            let lost: String = text.chars().filter(|c| !survives(&c.to_string())).take(20).collect();
            let name = self.encoding.name();
            return unfit(format!(
                "The file's encoding ({name}) cannot hold: {lost}. Use other characters, or write a new file."
            ));
        }
        Ok(self.encoding.encode(text).0.into_owned())
    }
}
