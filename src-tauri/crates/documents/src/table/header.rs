//! Finds a table's header, of one row or more, under whatever stands above it.

use super::{figure, is_figure, is_words};
use crate::sheet::{Cell, Merge, Row};

/// How many rows are looked at to learn what is usual.
pub const SAMPLE: usize = 200;

pub struct Head {
    pub title: String,
    /// By column place. One may be empty.
    pub names: Vec<String>,
    /// The header's own rows, as text, to know them when they come again.
    pub lines: Vec<String>,
    /// How many rows the title and the header take up.
    pub end: usize,
}

pub fn find(rows: &[Row], merges: &[Merge]) -> Head {
    let mut counts: Vec<usize> = rows.iter().take(SAMPLE).map(|row| row.filled().count()).collect();
    counts.sort_unstable();
    let usual = counts[counts.len() * 3 / 4];
    let is_full = |row: &Row| {
        let count = row.filled().count();
        // `Unit: 万元   Date: March` is a line of the title, however many cells it takes.
        let captions = row.filled().filter(|(_, cell)| is_words(cell) && is_caption(&cell.shown())).count();
        usual == 1 || (count >= 2 && count * 2 > usual && captions * 2 < count)
    };
    let Some(full) = rows.iter().take(SAMPLE).position(is_full) else { return head(rows, 0..1, merges) };
    if !is_header(&rows[full]) {
        // The header may be just above, with most of its cells empty.
        let above = full
            .checked_sub(1)
            .filter(|above| rows[*above].filled().count() >= 2 && is_header(&rows[*above]));
        return head(rows, above.unwrap_or(full)..full, merges);
    }
    let mut span = full..full + 1;
    while span.start > 0 && span.len() < 3 && groups(&rows[span.start - 1], &rows[span.start], merges) {
        span.start -= 1;
    }
    while span.len() < 3
        && rows.get(span.end).is_some_and(|next| is_header(next) && groups(&rows[span.end - 1], next, merges))
        && !is_like_the_rest(&rows[span.end], &rows[span.end + 1..], merges)
    {
        span.end += 1;
    }
    span.end += usize::from(rows.get(span.end).is_some_and(|next| is_units(next, &rows[span.end + 1..])));
    head(rows, span, merges)
}

/// A row that has words only over columns of figures, such as `kg` and `(万元)`, and no label.
fn is_units(row: &Row, rest: &[Row]) -> bool {
    let is_over_figures = |place: usize| rest.iter().take(5).all(|next| is_figure(next.cell(place)));
    let is_unit = |(place, cell): (usize, &Cell)| match cell {
        Cell::Text(text) if super::number::is_placeholder(text) => None,
        _ => Some(is_words(cell) && (is_over_figures(place) || cell.shown().starts_with(['(', '（', '[']))),
    };
    !rest.is_empty() && row.filled().filter_map(is_unit).reduce(|all, one| all && one) == Some(true)
}

fn is_caption(text: &str) -> bool {
    text.contains([':', '：']) && !text.ends_with([')', '）'])
}

/// Words, perhaps followed by years, months or dates that head columns of figures.
fn is_header(row: &Row) -> bool {
    let others: Vec<&Cell> = row.filled().map(|(_, cell)| cell).filter(|cell| !is_words(cell)).collect();
    let words = row.filled().count() - others.len();
    let values: Vec<f64> = others.iter().filter_map(|cell| figure(cell)).collect();
    let counts_up = values.windows(2).all(|pair| (pair[1] - pair[0]).abs() == 1.0);
    let are_years = values.iter().all(|year| (1990.0..2100.0).contains(year) && year.fract() == 0.0);
    match values.len() {
        _ if others.is_empty() => true,
        0 => others.len() >= 2 || words >= 3,
        count => {
            count == others.len()
                && counts_up
                && ((are_years && count >= 2) || (values[0] == 1.0 && count >= 4))
        }
    }
}

/// Whether `upper` names groups of the columns that `lower` names: one of its cells stands over
/// two or more, by a merge or, where the file has none, by a gap.
fn groups(upper: &Row, lower: &Row, merges: &[Merge]) -> bool {
    let first = lower.filled().next().map_or(0, |(place, _)| place);
    let is_title = upper.filled().count() == 1 && upper.cell(first).is_filled();
    let stands_over_two = |(place, cell): (usize, &Cell)| {
        let is_wide = merges.is_empty()
            || merges.iter().any(|merge| {
                merge.rows.0 == upper.number && merge.columns.0 == place && merge.columns.1 > place
            });
        is_wide
            && !is_caption(&cell.shown())
            && !upper.cell(place + 1).is_filled()
            && lower.cell(place).is_filled()
            && lower.cell(place + 1).is_filled()
    };
    upper.number + 1 == lower.number && !is_title && upper.filled().any(stands_over_two)
}

/// Without merges, a row of words is a second header only if it has words where the data has figures.
fn is_like_the_rest(row: &Row, rest: &[Row], merges: &[Merge]) -> bool {
    merges.is_empty()
        && !row.filled().any(|(place, cell)| {
            is_words(cell) && rest.first().is_some_and(|next| is_figure(next.cell(place)))
        })
}

fn head(rows: &[Row], span: std::ops::Range<usize>, merges: &[Merge]) -> Head {
    let lines = &rows[span.clone()];
    let width = lines.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let name = |place: usize| {
        let mut parts: Vec<String> = Vec::new();
        for (level, row) in lines.iter().enumerate() {
            let is_lowest = level + 1 == lines.len();
            let covering = merges.iter().find(|merge| {
                merge.rows.0 == row.number && (merge.columns.0..=merge.columns.1).contains(&place)
            });
            let source = match covering {
                Some(merge) => merge.columns.0,
                None if is_lowest || !merges.is_empty() => place,
                // A group's name reaches right as far as there are names beneath it.
                None => (0..=place)
                    .rev()
                    .take_while(|left| *left == place || lines[level + 1].cell(*left).is_filled())
                    .find(|left| row.cell(*left).is_filled())
                    .unwrap_or(place),
            };
            parts.push(row.cell(source).shown().split_whitespace().collect::<Vec<_>>().join(" "));
        }
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join(" ")
    };
    Head {
        title: rows[..span.start].iter().map(Row::shown).collect::<Vec<_>>().join("\n"),
        names: (0..width).map(name).collect(),
        lines: lines.iter().map(Row::shown).collect(),
        end: span.end,
    }
}

/// Where another table starts: after a blank row, at a row of new words that has figures beneath
/// it, or at the title just above that.
pub fn next_table(rows: &[Row], head: &Head) -> Option<usize> {
    (1..rows.len()).filter(|index| rows[*index].number > rows[index - 1].number + 1).find(|&start| {
        let title = rows[start..].iter().take(3).take_while(|row| row.filled().count() == 1).count();
        let [candidate, next, ..] = &rows[start + title..] else { return false };
        candidate.filled().count() >= 2
            && candidate.filled().all(|(_, cell)| is_words(cell))
            && !head.lines.contains(&candidate.shown())
            && candidate.filled().any(|(place, _)| is_figure(next.cell(place)))
            && !candidate
                .filled()
                .any(|(place, cell)| rows[..start].iter().take(SAMPLE).any(|row| row.cell(place) == cell))
    })
}
