//! Splits Markdown at its headings. The parts, joined, are exactly the text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Part, Position, blocks};

pub fn sections(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let (mut start, mut position) = (0, Position::Whole);
    for (offset, heading) in headings(text) {
        // Blank lines before the first heading are not worth a part of their own.
        if !text[start..offset].trim().is_empty() {
            parts.push(Part { position, text: text[start..offset].into() });
            start = offset;
        }
        position = Position::Section(heading);
    }
    parts.push(Part { position, text: text[start..].into() });
    parts
}

/// Where each heading starts, and its words. One in a quotation or a list divides nothing.
fn headings(text: &str) -> Vec<(usize, String)> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_TABLES;
    let mut headings = Vec::new();
    let mut open: Option<(usize, String)> = None;
    let mut depth = 0;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) if depth == 0 => open = Some((range.start, String::new())),
            (Event::End(TagEnd::Heading(_)), Some(_)) => {
                headings.extend(open.take().map(|(start, words)| (start, blocks::squeeze(&words))));
            }
            (Event::Start(_), _) => depth += 1,
            (Event::End(_), _) => depth -= 1,
            (Event::Text(piece) | Event::Code(piece), Some((_, words))) => words.push_str(&piece),
            (Event::SoftBreak, Some((_, words))) => words.push(' '),
            _ => {}
        }
    }
    headings
}
