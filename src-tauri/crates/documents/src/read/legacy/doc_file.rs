//! Just enough of the binary Word format, [MS-DOC], to find each paragraph and the list it is in.

use std::io::Cursor;
use std::ops::Range;

use office_oxide::cfb::CfbReader;

/// Places in the file header's index of tables.
const STYLES: usize = 1;
const CHARACTER_PAGES: usize = 12;
const PARAGRAPH_PAGES: usize = 13;
const PIECES: usize = 33;

/// Codes of properties.
const LIST_DEPTH: usize = 0x260A;
const LIST: usize = 0x460B;
const DELETED: usize = 0x0800;
const HIDDEN: usize = 0x083C;

const WORD_97: usize = 0xC0;
const PAGE_BYTES: usize = 512;

pub struct DocFile {
    main: Vec<u8>,
    tables: Vec<u8>,
}

pub struct Paragraph {
    pub text: String,
    pub list: usize,
    pub depth: usize,
}

/// Stretches of the main stream, in order, each with its properties.
struct Runs<'a>(Vec<(Range<usize>, &'a [u8])>);

impl DocFile {
    pub fn open(bytes: &[u8]) -> Option<Self> {
        let mut file = CfbReader::new(Cursor::new(bytes)).ok()?;
        let main = file.open_stream("WordDocument").ok()?;
        let name = if number(&main, 0x0A, 2)? & 0x200 == 0 { "0Table" } else { "1Table" };
        let tables = file.open_stream(name).ok()?;
        (number(&main, 2, 2)? >= WORD_97).then_some(Self { main, tables })
    }

    /// A table and all that follows it, with the length that the header gives it.
    pub fn table(&self, index: usize) -> Option<(&[u8], usize)> {
        let entry = 0x9A + 8 * index;
        let length = number(&self.main, entry + 4, 4).filter(|length| *length > 0)?;
        Some((self.tables.get(number(&self.main, entry, 4)?..)?, length))
    }

    /// The paragraphs of the body, without deleted text, hidden text or field codes.
    pub fn paragraphs(&self) -> Option<Vec<Paragraph>> {
        let (looks, formats) =
            (self.runs(CHARACTER_PAGES).unwrap_or(Runs(Vec::new())), self.runs(PARAGRAPH_PAGES)?);
        let styles = self.styles().unwrap_or_default();
        let (mut paragraphs, mut units, mut in_code) = (Vec::new(), Vec::new(), Vec::new());
        let length = number(&self.main, 0x4C, 4)?.min(self.main.len());
        for (offset, width) in self.characters()?.take(length) {
            let is =
                |code| looks.at(offset).and_then(|run| property(run, code)).is_some_and(|on| on & 1 == 1);
            match number(&self.main, offset, width)? {
                _ if is(DELETED) || is(HIDDEN) => {}
                0x13 => in_code.push(true),
                0x14 => in_code.last_mut().into_iter().for_each(|code| *code = false),
                0x15 => drop(in_code.pop()),
                0x07 | 0x0C | 0x0D => {
                    let format = formats.at(offset).unwrap_or_default();
                    let style = number(format, 0, 2).and_then(|style| styles.get(style));
                    let line = std::iter::successors(style, |(base, _)| styles.get(*base)).take(16);
                    let sources = std::iter::once(format).chain(line.map(|(_, format)| *format));
                    let find = |code| sources.clone().find_map(|format| property(format.get(2..)?, code));
                    // A negative list number means the same list with the paragraph's own indents.
                    let list = (find(LIST).unwrap_or(0) as i16).unsigned_abs().into();
                    let text = String::from_utf16_lossy(&std::mem::take(&mut units));
                    paragraphs.push(Paragraph { text, list, depth: find(LIST_DEPTH).unwrap_or(0) });
                }
                _ if in_code.last() == Some(&true) => {}
                unit => units.push(unit as u16),
            }
        }
        Some(paragraphs)
    }

    /// Where each character lies in the main stream, and how many bytes it takes.
    fn characters(&self) -> Option<impl Iterator<Item = (usize, usize)>> {
        let (mut table, _) = self.table(PIECES)?;
        while table.first() == Some(&1) {
            table = table.get(3 + number(table, 1, 2)?..)?;
        }
        let table = table.get(5..)?.get(..number(table, 1, 4)?)?;
        let count = table.len().checked_sub(4)? / 12;
        let pieces = (0..count).filter_map(move |index| {
            let length = number(table, 4 * index + 4, 4)?.checked_sub(number(table, 4 * index, 4)?)?;
            let place = number(table, 4 * count + 4 + 8 * index + 2, 4)?;
            let (start, width) = if place & 1 << 30 == 0 { (place, 2) } else { ((place ^ 1 << 30) / 2, 1) };
            Some((0..length).map(move |index| (start + index * width, width)))
        });
        Some(pieces.flatten())
    }

    fn runs(&self, index: usize) -> Option<Runs<'_>> {
        let (table, length) = self.table(index)?;
        let count = length.checked_sub(4)? / 8;
        let mut runs = Vec::new();
        for entry in 0..count.min(self.main.len() / PAGE_BYTES) {
            let start = (number(table, 4 * (count + 1 + entry), 4)? & 0x3F_FFFF) * PAGE_BYTES;
            let page = self.main.get(start..start + PAGE_BYTES)?;
            let on_page = usize::from(page[PAGE_BYTES - 1]);
            for run in 0..on_page {
                let stride = if index == PARAGRAPH_PAGES { 13 } else { 1 };
                let at = 2 * number(page, 4 * (on_page + 1) + stride * run, 1)?;
                let properties = match (number(page, at, 1)?, index) {
                    _ if at == 0 => None,
                    (0, PARAGRAPH_PAGES) => page.get(at + 2..at + 2 + 2 * number(page, at + 1, 1)?),
                    (words, PARAGRAPH_PAGES) => page.get(at + 1..at + 2 * words),
                    (size, _) => page.get(at + 1..at + 1 + size),
                };
                let range = number(page, 4 * run, 4)?..number(page, 4 * run + 4, 4)?;
                runs.push((range, properties.unwrap_or_default()));
            }
        }
        Some(Runs(runs))
    }

    /// Each style's base and paragraph format.
    fn styles(&self) -> Option<Vec<(usize, &[u8])>> {
        let (table, _) = self.table(STYLES)?;
        let name_at = number(table, 4, 2)?;
        let mut rest = table.get(2 + number(table, 0, 2)?..)?;
        let styles = (0..number(table, 2, 2)?).map(|_| {
            let style = take(&mut rest, 2).and_then(|size| take(&mut rest, number(size, 0, 2)?))?;
            let format = || {
                let at = name_at + 4 + 2 * number(style, name_at, 2)?;
                style.get(at + 2..at + 2 + number(style, at, 2)?)
            };
            Some((number(style, 2, 2).map_or(usize::MAX, |word| word >> 4), format().unwrap_or_default()))
        });
        styles.collect()
    }
}

impl Runs<'_> {
    fn at(&self, offset: usize) -> Option<&[u8]> {
        let (range, properties) = self.0.get(self.0.partition_point(|(range, _)| range.end <= offset))?;
        range.contains(&offset).then_some(properties)
    }
}

/// The last value given to a property. The top bits of each code tell the size of its value.
fn property(mut properties: &[u8], wanted: usize) -> Option<usize> {
    let mut found = None;
    while let Some(code) = take(&mut properties, 2).and_then(|code| number(code, 0, 2)) {
        let size = match code >> 13 {
            0 | 1 => 1,
            3 => 4,
            7 => 3,
            6 => 1 + number(properties, 0, if code == 0xD608 { 2 } else { 1 }).unwrap_or(0),
            _ => 2,
        };
        let Some(value) = take(&mut properties, size) else { break };
        if code == wanted {
            found = number(value, 0, size);
        }
    }
    found
}

/// A little-endian number of up to four bytes.
pub fn number(bytes: &[u8], at: usize, size: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..size)?.iter().rfold(0, |value, byte| value << 8 | usize::from(*byte)))
}

pub fn take<'a>(rest: &mut &'a [u8], size: usize) -> Option<&'a [u8]> {
    rest.split_off(..size)
}
