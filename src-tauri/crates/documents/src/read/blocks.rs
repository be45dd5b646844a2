//! What every structured format is reduced to, and its one rendering as Markdown.

use std::collections::HashSet;

use super::grid::Grid;
use super::{Part, Position};

pub enum Block {
    Heading(usize, String),
    Line(String),
    Table(Grid),
}

/// Splits before each heading.
pub fn sections(blocks: Vec<Block>) -> Vec<Part> {
    let groups = blocks.chunk_by(|_, next| !matches!(next, Block::Heading(..)));
    let parts = groups.map(|group| {
        let position = match &group[0] {
            Block::Heading(_, heading) => Position::Section(heading.clone()),
            Block::Line(_) | Block::Table(_) => Position::Whole,
        };
        Part { position, text: markdown(group) }
    });
    parts.filter(|part| !part.text.is_empty()).collect()
}

/// Page headers and footers under their labels, each once. A bare page number is left out.
pub fn margins(margins: Vec<(&str, String)>) -> Option<Part> {
    let mut seen = HashSet::new();
    let is_word = |c: char| c.is_alphabetic() && !"第页頁共".contains(c);
    let says_something = |text: &str| text.contains(is_word) || text.matches(char::is_numeric).count() > 6;
    let kept = margins.iter().filter(|(_, text)| says_something(text) && seen.insert(text));
    let lines: Vec<String> = kept.map(|(label, text)| format!("{label}: {text}")).collect();
    (!lines.is_empty()).then(|| Part { position: Position::Whole, text: lines.join("\n") })
}

pub fn markdown(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        match block {
            Block::Heading(level, heading) => {
                text.extend([&"######"[..(*level).clamp(1, 6)], " ", heading, "\n"]);
            }
            Block::Line(line) => text.extend([line, "\n"]),
            Block::Table(grid) => {
                let gap = if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" };
                let table = grid.markdown();
                if !table.is_empty() {
                    text.extend([gap, &table, "\n"]);
                }
            }
        }
    }
    text.truncate(text.trim_end().len());
    text
}

/// The blocks on one line, as a cell or a note must hold them.
pub fn inline(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        match block {
            Block::Heading(_, line) | Block::Line(line) => text.push_str(line),
            Block::Table(grid) => text.push_str(&grid.inline()),
        }
        text.push(' ');
    }
    squeeze(&text)
}

pub fn heading(level: usize, text: &str) -> Option<Block> {
    Some(squeeze(text)).filter(|text| !text.is_empty()).map(|text| Block::Heading(level, text))
}

/// A paragraph, which keeps its line breaks.
pub fn paragraph(text: &str) -> Option<Block> {
    item(0, "", text)
}

/// A paragraph under a bullet or a number. An empty marker makes a plain paragraph.
pub fn item(depth: usize, marker: &str, text: &str) -> Option<Block> {
    let lines: Vec<String> = text.lines().map(squeeze).filter(|line| !line.is_empty()).collect();
    let text = Some(lines.join("\n")).filter(|text| !text.is_empty())?;
    if marker.is_empty() {
        return Some(Block::Line(text));
    }
    // A number tells its own depth, so only bullets spend tokens on indentation.
    let indent = if marker == "-" { "  ".repeat(depth.min(8)) } else { String::new() };
    Some(Block::Line(format!("{indent}{marker} {text}")))
}

/// Trims, turns each run of white space into one space, and drops what is invisible.
pub fn squeeze(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    let mut gap = false;
    for c in text.chars() {
        if c.is_whitespace() {
            gap = !squeezed.is_empty();
        } else if !c.is_control() && !matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}') {
            if std::mem::take(&mut gap) {
                squeezed.push(' ');
            }
            squeezed.push(c);
        }
    }
    squeezed
}
