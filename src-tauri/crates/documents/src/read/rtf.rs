//! Rich Text, which many a `.doc` really is. It is rewritten as HTML, whose entities can carry its
//! Unicode escapes among its code-page bytes, so that all of it is decoded at once.

use super::blocks::Block;
use super::html;
use crate::{Error, Result, text};

/// Groups that hold no running text, besides those marked `\*`.
const UNSEEN: [&str; 15] = [
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "objdata",
    "fldinst",
    "header",
    "headerl",
    "headerr",
    "headerf",
    "footer",
    "footerl",
    "footerr",
    "footerf",
];

#[derive(Clone, Copy)]
struct Group {
    unseen: bool,
    deleted: bool,
    hidden: bool,
    /// How many bytes follow a Unicode escape for the sake of old readers.
    substitutes: usize,
}

struct Writer {
    html: Vec<u8>,
    group: Group,
    to_skip: usize,
    high_surrogate: Option<u16>,
    /// Whether the current paragraph belongs to a table.
    in_table: bool,
    table_open: bool,
    cell_open: bool,
}

pub fn blocks(bytes: &[u8]) -> Result<Vec<Block>> {
    let mut writer = Writer {
        html: Vec::new(),
        group: Group { unseen: false, deleted: false, hidden: false, substitutes: 1 },
        to_skip: 0,
        high_surrogate: None,
        in_table: false,
        table_open: false,
        cell_open: false,
    };
    let mut outer = Vec::new();
    let mut rest = bytes;
    while let Some(&byte) = rest.split_off_first() {
        match byte {
            b'{' => outer.push(writer.group),
            b'}' if outer.len() <= 1 => return Ok(html::blocks(&text::decode(&writer.html))),
            b'}' => (writer.group, writer.to_skip) = (outer.pop().unwrap_or(writer.group), 0),
            b'\\' => writer.control(&mut rest),
            b'\r' | b'\n' => {}
            _ => writer.byte(byte),
        }
    }
    Err(Error::damaged("the text ends early"))
}

impl Writer {
    fn control(&mut self, rest: &mut &[u8]) {
        let word = take_while(rest, |_, byte| byte.is_ascii_alphabetic());
        if word.is_empty() {
            match rest.split_off_first() {
                Some(b'\'') => {
                    let hex = take_while(rest, |index, byte| index < 2 && byte.is_ascii_hexdigit());
                    self.byte(u8::from_str_radix(hex, 16).unwrap_or(b'?'));
                }
                Some(b'*') => self.group.unseen = true,
                Some(b'~') => self.byte(b' '),
                Some(b'_') => self.byte(b'-'),
                Some(b'\r' | b'\n') => self.write(b"<br>"),
                Some(&byte @ (b'\\' | b'{' | b'}')) => self.byte(byte),
                _ => {}
            }
            return;
        }
        let number = take_while(rest, |index, byte| byte.is_ascii_digit() || index == 0 && byte == b'-');
        let number = number.parse::<i32>().ok();
        *rest = rest.strip_prefix(b" ").unwrap_or(rest);
        match (word, number) {
            ("u", Some(unit)) => self.unicode(unit as u16),
            ("uc", Some(count)) => self.group.substitutes = count.max(0) as usize,
            ("bin", Some(count)) => *rest = rest.get(count.max(0) as usize..).unwrap_or_default(),
            ("deleted", _) => self.group.deleted = number != Some(0),
            ("v", _) => self.group.hidden = number != Some(0),
            ("plain", _) => (self.group.deleted, self.group.hidden) = (false, false),
            _ if UNSEEN.contains(&word) => self.group.unseen = true,
            _ if self.group.unseen => {}
            ("pard", _) => self.in_table = false,
            ("intbl", _) => self.in_table = true,
            ("cell", _) => {
                self.in_table = true;
                self.write(b"");
                self.cell_open = false;
            }
            ("row", _) => self.html.extend(b"</tr>"),
            ("par" | "line" | "sect" | "page", _) => self.write(b"<br>"),
            ("tab" | "nestcell" | "footnote", _) => self.write(b" "),
            ("emdash", _) => self.write(b"&mdash;"),
            ("endash", _) => self.write(b"&ndash;"),
            ("bullet", _) => self.write(b"-"),
            ("lquote" | "rquote", _) => self.write(b"'"),
            ("ldblquote" | "rdblquote", _) => self.write(b"\""),
            _ => {}
        }
    }

    fn unicode(&mut self, unit: u16) {
        self.to_skip = self.group.substitutes;
        if (0xD800..0xDC00).contains(&unit) {
            self.high_surrogate = Some(unit);
        } else if let Some(Ok(c)) =
            char::decode_utf16(self.high_surrogate.take().into_iter().chain([unit])).last()
        {
            self.write(format!("&#{};", u32::from(c)).as_bytes());
        }
    }

    fn byte(&mut self, byte: u8) {
        match byte {
            _ if self.to_skip > 0 => self.to_skip -= 1,
            b'<' => self.write(b"&lt;"),
            b'&' => self.write(b"&amp;"),
            _ => self.write(&[byte]),
        }
    }

    fn write(&mut self, html: &[u8]) {
        if self.group.unseen || self.group.deleted || self.group.hidden {
            return;
        }
        if self.table_open != self.in_table && !self.cell_open {
            self.html.extend(if self.in_table { "<table>" } else { "</table>" }.bytes());
            self.table_open = self.in_table;
        }
        if self.table_open && !std::mem::replace(&mut self.cell_open, true) {
            self.html.extend(b"<td>");
        }
        self.html.extend(html);
    }
}

/// Takes the leading ASCII bytes that pass a test of their index and value.
fn take_while<'a>(rest: &mut &'a [u8], test: impl Fn(usize, u8) -> bool) -> &'a str {
    let length = rest.iter().enumerate().take_while(|(index, byte)| test(*index, **byte)).count();
    rest.split_off(..length).and_then(|taken| str::from_utf8(taken).ok()).unwrap_or_default()
}
