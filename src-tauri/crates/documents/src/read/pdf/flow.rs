//! Turns the rows of a page into headings, paragraphs and tables. Distances are in ems.

use super::order::{self, Piece, Row};
use super::script;
use crate::read::blocks::{self, Block};
use crate::read::grid::{Grid, Slot};

/// How much larger than the page's usual text a heading is.
const HEADING_SCALE: f32 = 1.22;
const HEADING_CHARS: usize = 80;
/// The most that two rows of one table lie apart.
const ROW_STEP: f32 = 6.0;
/// The most that two lines of one paragraph lie apart. Chinese official papers are set this wide.
const LINE_STEP: f32 = 2.1;
/// A shorter line was not ended by the margin.
const FULL_LINE: f32 = 12.0;

pub fn blocks(pieces: Vec<Piece>) -> Vec<Block> {
    let usual_size = usual_size(&pieces);
    let mut out = Vec::new();
    for column in order::columns(pieces) {
        let rows: Vec<Row> = column.into_iter().map(attach_marker).collect();
        let margin =
            rows.iter().filter(|row| row.len() == 1).fold(f32::MIN, |edge, row| edge.max(row[0].right));
        let belong_together = |above: &Row, below: &Row| match (&above[..], &below[..]) {
            ([above], [below]) => runs_on(above, below, margin),
            ([.., _, above], [below, _, ..]) => below.baseline - above.baseline < ROW_STEP * above.size,
            _ => false,
        };
        for group in rows.chunk_by(belong_together) {
            out.extend(match group {
                [first, _, ..] if first.len() > 1 => Some(Block::Table(table(group))),
                _ => paragraph(group, usual_size),
            });
        }
    }
    out
}

/// The size of the median character.
fn usual_size(pieces: &[Piece]) -> f32 {
    let mut sizes: Vec<(f32, usize)> = pieces.iter().map(|piece| (piece.size, piece.text.len())).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut to_pass = sizes.iter().map(|(_, length)| length).sum::<usize>() / 2;
    let median = sizes.iter().find(|(_, length)| {
        to_pass = to_pass.saturating_sub(*length);
        to_pass == 0
    });
    median.map_or(0.0, |(size, _)| *size)
}

/// A bullet or a number, set off from its text by a tab, does not make a table.
fn attach_marker(mut row: Row) -> Row {
    if let [marker, text] = &mut row[..]
        && is_marker(marker.text.trim())
        && text.left - marker.right < 4.0 * text.size
    {
        (text.text, text.left) = (format!("{} {}", marker.text, text.text), marker.left);
        row.remove(0);
    }
    row
}

fn is_marker(word: &str) -> bool {
    match word.chars().count() {
        1 => matches!(word, "-" | "o" | "●" | "○" | "■" | "▪" | "◦" | "◆" | "·"),
        2..=4 if word.ends_with(['.', ')', '）', '、']) => true,
        _ => word.starts_with('第') && word.ends_with(['条', '條', '章', '节']) && word.len() < 30,
    }
}

/// Whether a line was ended by the margin. It is then rejoined, or a search would miss the word
/// that it cut in two.
fn runs_on(line: &Piece, next: &Piece, margin: f32) -> bool {
    let first_word = next.text.split_whitespace().next().unwrap_or_default();
    let room =
        if first_word.starts_with(script::is_unspaced) { 1.5 } else { 1.0 + 0.6 * first_word.len() as f32 };
    margin - line.right < room * line.size
        && line.right - line.left > FULL_LINE * line.size
        && next.baseline - line.baseline < LINE_STEP * line.size
        && (next.size - line.size).abs() < 0.1 * line.size
        && !line.text.trim_end().ends_with(['。', '；', '：', '.', ':'])
        && !is_marker(first_word)
}

fn paragraph(rows: &[Row], usual_size: f32) -> Option<Block> {
    let mut text = String::new();
    for row in rows {
        let line = script::close_up(&row.iter().flat_map(|piece| [&piece.text, " "]).collect::<String>());
        if text.strip_suffix('-').is_some_and(|word| word.ends_with(char::is_alphanumeric)) {
            text.push_str(&line);
        } else {
            script::append(&mut text, &line);
        }
    }
    let text = script::shorten_leaders(&text);
    let is_large = rows.iter().flatten().all(|piece| piece.size > HEADING_SCALE * usual_size);
    if is_large && text.chars().count() <= HEADING_CHARS && text.contains(char::is_alphabetic) {
        return blocks::heading(1, &text);
    }
    blocks::paragraph(&text)
}

/// The fullest row sets the columns, so that a row with empty cells keeps the others in place.
fn table(rows: &[Row]) -> Grid {
    let Some(columns) = rows.iter().rev().max_by_key(|row| row.len()) else { return Grid(Vec::new()) };
    let place = |row: &Row| {
        let mut slots = Vec::new();
        for (index, cell) in row.iter().enumerate() {
            let distance = |x: usize| columns[x].left.max(cell.left) - columns[x].right.min(cell.right);
            let last = columns.len() - (row.len() - index);
            let mut x = slots.len();
            while x < last && distance(x) > 0.0 && distance(x + 1) < distance(x) {
                x += 1;
            }
            slots.resize(x, Slot::Text(String::new()));
            slots.push(Slot::Text(blocks::squeeze(&script::close_up(&cell.text))));
        }
        slots
    };
    Grid(rows.iter().map(place).collect())
}
