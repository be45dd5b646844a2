//! Puts a page's pieces of text into rows, in reading order.
//!
//! Position alone cannot tell two columns from a table, but the order of drawing can: a program
//! finishes a column, or a cell of several lines, and then climbs up and to the right for the next.
//! Such a climb marks a band of the page that is read as it was drawn. The rest is read line by line.
//! Distances are in ems, multiples of the size of the text.

use super::script;

/// A wider gap parts two cells.
const CELL_GAP: f32 = 0.9;
/// A wider gap parts two words.
const WORD_GAP: f32 = 0.15;
/// The most that two lines of one cell lie apart.
const LINE_STEP: f32 = 1.7;
/// A higher climb starts a column of the page, and a lower one a cell.
const COLUMN_CLIMB: f32 = 7.0;
/// The least mean width of the lines of a column. Narrower ones belong to a table.
const COLUMN_WIDTH: f32 = 7.0;
/// How many pieces on each side of a climb are examined, which keeps the work linear.
const NEIGHBOURS: usize = 24;

#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// Grows down the page.
    pub baseline: f32,
    pub size: f32,
}

/// The pieces of one line or of one row of a table, from left to right. Never empty.
pub type Row = Vec<Piece>;

/// The baselines at its top and at its bottom.
type Band = (f32, f32);

impl Piece {
    pub fn new(text: &str, left: f32, width: f32, baseline: f32, size: f32) -> Option<Self> {
        let is_real = !text.trim().is_empty() && (left + width + baseline + size).is_finite();
        let (right, size) = (left + width.max(0.0), size.abs().max(1.0));
        is_real.then(|| Self { text: script::normalise(text), left, right, baseline, size })
    }

    fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < 0.5 * self.size.max(other.size)
    }

    fn is_over(&self, other: &Self) -> bool {
        self.baseline < other.baseline && self.left < other.right && other.left < self.right
    }

    fn wraps_to(&self, next: &Self) -> bool {
        self.is_over(next) && next.baseline - self.baseline < LINE_STEP * self.size
    }

    fn absorb(&mut self, next: &Self, spaced: bool) {
        if spaced {
            script::append(&mut self.text, &next.text);
        } else {
            self.text.push_str(&next.text);
        }
        (self.left, self.right) = (self.left.min(next.left), self.right.max(next.right));
        // A raised mark of a footnote must not set the line's level.
        if next.size > self.size {
            (self.size, self.baseline) = (next.size, next.baseline);
        }
    }
}

/// Takes pieces in the order of drawing. Gives groups of rows, each within one column.
pub fn columns(pieces: Vec<Piece>) -> Vec<Vec<Row>> {
    let mut columns = Vec::new();
    for (pieces, in_band) in bands(join(pieces), column_climb) {
        let mut runs = vec![Vec::new()];
        for (index, piece) in pieces.iter().enumerate() {
            if in_band && climb(&pieces, index).is_some_and(|height| height > COLUMN_CLIMB) {
                runs.push(Vec::new());
            }
            runs.last_mut().into_iter().for_each(|run| run.push(piece.clone()));
        }
        columns.extend(runs.into_iter().map(|run| {
            let bands = bands(run, cell_climb).into_iter();
            bands.flat_map(|(pieces, in_band)| if in_band { cells(pieces) } else { lines(pieces) }).collect()
        }));
    }
    columns
}

/// Joins each piece to the one before, where it goes on with the same line.
fn join(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut joined: Vec<Piece> = Vec::new();
    for piece in pieces {
        let gap =
            joined.last().map_or(f32::MAX, |last| (piece.left - last.right) / last.size.max(piece.size));
        match joined.last_mut().filter(|last| last.is_level_with(&piece)) {
            // Bold is often faked by drawing the text twice.
            Some(last) if last.text == piece.text && (last.left - piece.left).abs() < 0.1 * piece.size => {}
            Some(last) if gap < CELL_GAP && piece.left >= last.left => last.absorb(&piece, gap > WORD_GAP),
            _ => joined.push(piece),
        }
    }
    joined
}

/// How far the drawing rises to reach a piece, if it also moves to the right.
fn climb(pieces: &[Piece], index: usize) -> Option<f32> {
    let (from, to) = (&pieces[index.checked_sub(1)?], &pieces[index]);
    let height = (from.baseline - to.baseline) / from.size.max(to.size);
    (height > 0.4 && to.left >= from.right - 0.5 * from.size).then_some(height)
}

/// The top and bottom of the band in which a column stands beside the one that starts here.
fn column_climb(pieces: &[Piece], index: usize) -> Option<Band> {
    climb(pieces, index).filter(|height| *height > COLUMN_CLIMB)?;
    let to = &pieces[index];
    let beside = |piece: &&Piece| piece.right <= to.left + to.size && piece.baseline > to.baseline - to.size;
    let before = pieces[..index].iter().rev().take(NEIGHBOURS).take_while(beside);
    let widths: Vec<f32> = before.map(|piece| (piece.right - piece.left) / piece.size).collect();
    let is_prose = widths.iter().filter(|width| **width >= COLUMN_WIDTH).count() >= 3;
    (is_prose && !starts_figures(&pieces[index..])).then_some((to.baseline, pieces[index - 1].baseline))
}

/// The top and bottom of a table's row in which a cell starts here, higher than the last one ended.
fn cell_climb(pieces: &[Piece], index: usize) -> Option<Band> {
    climb(pieces, index).filter(|height| *height <= COLUMN_CLIMB && !starts_figures(&pieces[index..]))?;
    let (from, to) = (&pieces[index - 1], &pieces[index]);
    let before = pieces[..index].windows(2).rev().take(NEIGHBOURS);
    let before = before.take_while(|pair| pair[0].wraps_to(&pair[1]) && pair[0].right <= to.left);
    let after = pieces[index..].windows(2).take(NEIGHBOURS);
    let after = after.take_while(|pair| pair[0].wraps_to(&pair[1]) && pair[1].left >= from.right);
    let top = before.fold(to.baseline, |top, pair| top.min(pair[0].baseline));
    Some((top, after.fold(from.baseline, |bottom, pair| bottom.max(pair[1].baseline))))
}

/// Figures drawn one under another are a table's column, and each belongs with its own line.
fn starts_figures(pieces: &[Piece]) -> bool {
    matches!(pieces, [first, second, ..] if first.is_over(second) && is_figure(first) && is_figure(second))
}

fn is_figure(piece: &Piece) -> bool {
    piece.text.matches(|c: char| c.is_ascii_digit()).count() > piece.text.matches(char::is_alphabetic).count()
}

/// Cuts the page across at the edges of its bands. Each strip keeps the order of drawing.
fn bands(pieces: Vec<Piece>, band_at: fn(&[Piece], usize) -> Option<Band>) -> Vec<(Vec<Piece>, bool)> {
    let mut found: Vec<Band> = (0..pieces.len()).filter_map(|index| band_at(&pieces, index)).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.dedup_by(|next, band| {
        let overlaps = next.0 <= band.1;
        if overlaps {
            band.1 = band.1.max(next.1);
        }
        overlaps
    });
    let mut strips: Vec<_> = (0..=2 * found.len()).map(|index| (Vec::new(), index % 2 == 1)).collect();
    for piece in pieces {
        let slack = 0.4 * piece.size;
        let passed = found.partition_point(|band| band.1 + slack < piece.baseline);
        let inside = found.get(passed).is_some_and(|band| band.0 - slack <= piece.baseline);
        strips[2 * passed + usize::from(inside)].0.push(piece);
    }
    strips
}

fn lines(mut pieces: Vec<Piece>) -> Vec<Row> {
    pieces.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Row> = Vec::new();
    for piece in pieces {
        match rows.last_mut() {
            Some(row) if row[0].is_level_with(&piece) => row.push(piece),
            _ => rows.push(vec![piece]),
        }
    }
    rows.iter_mut().for_each(|row| row.sort_by(|a, b| a.left.total_cmp(&b.left)));
    let mut rows: Vec<Row> = rows.into_iter().map(join).collect();
    rows.dedup_by(|line, row| continue_last_cell(row, line));
    rows
}

/// No climb follows the last cell of a row, so its further lines are known by their place alone.
fn continue_last_cell(row: &mut [Piece], line: &[Piece]) -> bool {
    let ([.., neighbour, cell], [more]) = (row, line) else { return false };
    let is_full = cell.right - cell.left >= more.right - more.left - cell.size;
    let continues = cell.wraps_to(more) && more.left > neighbour.right && is_full && !is_figure(cell);
    if continues {
        cell.absorb(more, true);
        cell.baseline = more.baseline;
    }
    continues
}

fn cells(pieces: Vec<Piece>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for piece in pieces {
        match rows.last_mut().and_then(|row| row.last_mut()) {
            Some(cell) if cell.is_over(&piece) => {
                cell.absorb(&piece, true);
                cell.baseline = piece.baseline;
            }
            Some(cell) if piece.left >= cell.right - cell.size => {
                rows.last_mut().into_iter().for_each(|row| row.push(piece.clone()));
            }
            _ => rows.push(vec![piece]),
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_piece_is_read_once(places in prop::collection::vec((0..500_u16, 0..200_u16, 0..300_u16), 0..40)) {
            let piece = |(index, &(left, width, baseline)): (usize, &(u16, u16, u16))| {
                Piece::new(&format!("<word {index}>"), left.into(), width.into(), baseline.into(), 10.0)
            };
            let read = columns(places.iter().enumerate().filter_map(piece).collect());
            let text: String = read.concat().concat().into_iter().map(|piece| piece.text).collect();
            for index in 0..places.len() {
                prop_assert_eq!(text.matches(&format!("<word {index}>")).count(), 1);
            }
        }
    }
}
