//! Splits a picture along its blank bands, so that no line of text is cut through.
//!
//! Ink is a sharp change from one pixel to the next in a row. That holds for any colours, and leaves a
//! table's horizontal rules blank.

use std::ops::Range;

use image::GrayImage;

const CONTRAST: u8 = 40;
/// A small model drops lines from a tile that has more.
const LINES_A_TILE: usize = 6;
/// Beyond this many tiles, each takes more lines.
const MOST_TILES: usize = 40;
/// A wider picture is two pages or two screens, if there is a gutter down its middle.
const WIDEST: u32 = 2600;
/// Up to this size, a picture with little text is left whole.
const PLAIN_SIDE: u32 = 1800;
/// A run of ink that is taller than this, or nearly twice the usual, is a drawing, a photo, or lines that cannot be told apart.
const TALLEST_LINE: usize = 150;
const MARGIN: u32 = 12;

#[derive(Debug)]
pub struct Area {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
    /// For each line, how many cells it has. Empty where there is more than lines of text.
    pub cells: Vec<usize>,
    pub overlaps: bool,
}

pub fn areas(picture: &GrayImage) -> Vec<Area> {
    let (width, height) = picture.dimensions();
    let columns = count_ink(picture, 0..width, 0..height).1;
    let is_gutter =
        |x: &u32| columns[(x - MARGIN) as usize..(x + MARGIN) as usize].iter().all(|ink| *ink == 0);
    let is_spread = width > WIDEST && width > height * 5 / 4;
    match (width / 3..width * 2 / 3)
        .filter(|x| is_spread && is_gutter(x))
        .min_by_key(|x| x.abs_diff(width / 2))
    {
        Some(gutter) => {
            [0..gutter, gutter..width].into_iter().flat_map(|side| strips(picture, side)).collect()
        }
        None => strips(picture, 0..width),
    }
}

/// The ink in each row and in each column of a part of the picture.
fn count_ink(picture: &GrayImage, across: Range<u32>, down: Range<u32>) -> (Vec<u32>, Vec<u32>) {
    let (mut rows, mut columns) = (Vec::new(), vec![0; across.len()]);
    for row in picture.as_raw().chunks(picture.width() as usize).skip(down.start as usize).take(down.len()) {
        let (row, mut ink) = (&row[across.start as usize..across.end as usize], 0);
        for x in (1..row.len()).filter(|x| row[*x].abs_diff(row[x - 1]) > CONTRAST) {
            (ink, columns[x]) = (ink + 1, columns[x] + 1);
        }
        rows.push(ink);
    }
    (rows, columns)
}

/// Strips keep the full width. Some models scale a picture up until its longer side fills their view,
/// and take three times as long over a square as over a strip.
fn strips(picture: &GrayImage, side: Range<u32>) -> Vec<Area> {
    let (width, height) = (side.len() as u32, picture.height());
    let lines = lines(&count_ink(picture, side.clone(), 0..height).0, (width * 3 / 4).max(400));
    let cells: Vec<usize> = lines.iter().map(|line| count_cells(picture, side.clone(), line)).collect();
    let mut heights: Vec<usize> = lines.iter().map(Range::len).collect();
    heights.sort_unstable();
    let single = heights.get(heights.len() / 2).map_or(0, |usual| TALLEST_LINE.min(usual * 9 / 5));
    let counted = |some: Range<usize>| match lines[some.clone()].iter().all(|line| line.len() <= single) {
        true => cells[some].to_vec(),
        false => Vec::new(),
    };
    if lines.is_empty()
        || (width.max(height) <= PLAIN_SIDE && cells.iter().sum::<usize>() <= 2 * LINES_A_TILE)
    {
        return vec![Area {
            left: side.start,
            top: 0,
            width,
            height,
            cells: counted(0..lines.len()),
            overlaps: false,
        }];
    }
    let (most, tallest) = (LINES_A_TILE.max(lines.len() / MOST_TILES + 2), (width / 4).max(300) - 2 * MARGIN);
    let (mut areas, mut first, mut overlaps) = (Vec::new(), 0, false);
    while first < lines.len() {
        let fitting = lines[first..]
            .iter()
            .take(most)
            .take_while(|line| line.end - lines[first].start <= tallest)
            .count();
        // A table gets tiles of its own, so that all their lines have one form.
        let starts_table = |line: &usize| {
            cells[line - 1] == 1
                && cells.get(*line..line + 3).is_some_and(|rows| rows.iter().all(|row| *row > 1))
        };
        let table = (first + 1..=first + fitting).find(starts_table);
        let end = table.unwrap_or(first + fitting.max(1));
        let above = first.checked_sub(1).map_or(0, |before| lines[before].end.min(lines[first].start));
        let below = lines.get(end).map_or(height, |next| next.start.max(lines[end - 1].end));
        let (top, bottom) =
            (lines[first].start.saturating_sub(MARGIN).max(above), (lines[end - 1].end + MARGIN).min(below));
        areas.push(Area {
            left: side.start,
            top,
            width,
            height: bottom - top,
            cells: counted(first..end),
            overlaps,
        });
        let repeats = end < lines.len() && end - first > 2 && table.is_none();
        overlaps = repeats || lines.get(end).is_some_and(|next| next.start < lines[end - 1].end);
        first = end - usize::from(repeats);
    }
    areas
}

/// How many pieces of text stand well apart in a line. What goes on above and below the line is a rule.
fn count_cells(picture: &GrayImage, across: Range<u32>, line: &Range<u32>) -> usize {
    let (rows, columns) = count_ink(picture, across, line.start.saturating_sub(2)..line.end + 2);
    let inked: Vec<usize> =
        (0..columns.len()).filter(|x| (1..rows.len()).contains(&(columns[*x] as usize))).collect();
    inked.chunk_by(|one, next| next - one <= line.len().max(10) * 3 / 2).count().max(1)
}

/// The runs of rows that have ink. One with no blank band in it is cut into overlapping pieces.
fn lines(rows: &[u32], tallest: u32) -> Vec<Range<u32>> {
    // Vertical rules give every row the same ink, so a row is blank if it has no more than many do.
    let mut inked: Vec<u32> = rows.iter().copied().filter(|ink| *ink > 0).collect();
    inked.sort_unstable();
    let commonest = inked.chunk_by(|one, next| one == next).max_by_key(|same| same.len());
    let is_ruled = |same: &&[u32]| same.len() * 5 > inked.len() && same[0] * 2 < inked[inked.len() - 1];
    let floor = commonest.filter(is_ruled).map_or(0, |same| same[0]);

    let (mut runs, mut start) = (Vec::<Range<u32>>::new(), 0);
    for run in rows.chunk_by(|one, next| (*one > floor) == (*next > floor)) {
        let end = start + run.len() as u32;
        match runs.last_mut() {
            _ if run[0] <= floor => {}
            // The dot of an i, and the strokes of 二, stand apart from their line.
            Some(last) if start - last.end <= 2 => last.end = end,
            _ => runs.push(start..end),
        }
        start = end;
    }
    let pieces = |run: Range<u32>| {
        let overlap = tallest / 6;
        let starts = (run.start..run.end.saturating_sub(overlap).max(run.start + 1))
            .step_by((tallest - overlap) as usize);
        starts.map(move |start| start..run.end.min(start + tallest))
    };
    runs.into_iter().flat_map(pieces).collect()
}

#[cfg(test)]
mod tests {
    use image::Luma;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, ..crate::seeded() })]

        #[test]
        fn every_line_is_whole_in_some_tile_and_cut_by_none(
            sizes in prop::collection::vec((8..30u32, 6..20u32), 1..30), is_dark: bool, is_ruled: bool,
        ) {
            let mut lines: Vec<Range<u32>> = Vec::new();
            for (height, gap) in sizes {
                let top = lines.last().map_or(0, |line| line.end) + gap;
                lines.push(top..top + height);
            }
            let picture = GrayImage::from_fn(200, lines[lines.len() - 1].end + 9, |x, y| {
                let is_text = lines.iter().any(|line| line.contains(&y)) && (20..100 + y % 20 * 4).contains(&x) && x % 4 == 0;
                Luma([if (is_text || (is_ruled && x % 190 == 5)) != is_dark { 0 } else { 255 }])
            });
            let areas = areas(&picture);
            for line in &lines {
                let holds = |area: &Area| area.top <= line.start && line.end <= area.top + area.height;
                let misses = |area: &Area| line.end <= area.top || area.top + area.height <= line.start;
                prop_assert!(areas.iter().any(holds) && areas.iter().all(|area| holds(area) || misses(area)), "{line:?} {areas:?}");
            }
            prop_assert!(areas.iter().all(|area| area.cells.len() <= 2 * LINES_A_TILE && area.cells.iter().all(|cells| *cells == 1)));
        }
    }
}
