//! Takes out the rows that are not data: totals, repeated headers and remarks.
//!
//! A label alone does not make a total, since a customer may be called Total Supplies. It needs
//! figures that add up, or a row that lacks what the others have.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::header::{Head, SAMPLE};
use super::number::is_placeholder;
use super::{LeftOut, Reason, figure, is_figure, is_words};
use crate::pattern;
use crate::sheet::{Cell, Merge, Row};

const WORDS: &str = r"(?:grand |sub-? ?)?totals?|sum|average|合 *计|总 *计|小 *计|合 *計|總 *計|小 *計|共计|总和|总额|累计|汇总|平均值?";
static ONLY_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?:本[页月年期])?(?:{WORDS}) *(?:[(（].*[)）])?[:：]?$")));
static HAS_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?:^|[^a-z])(?:{WORDS})(?:$|[^a-z])")));
static REMARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[:：]|^[*#※注(（]|^(?:notes?|source|prepared|generated|exported|page|end of)\b")
});

pub fn remove(rows: &mut Vec<Row>, head: &Head, merges: &[Merge]) -> Vec<LeftOut> {
    let usual = Usual::of(rows);
    let across: HashSet<u32> =
        merges.iter().filter(|merge| merge.columns.1 > merge.columns.0).map(|merge| merge.rows.0).collect();
    let remarks_from = remarks_from(rows, &usual);
    let mut sums = Sums {
        group: vec![0.0; usual.figures.len()],
        all: vec![0.0; usual.figures.len()],
        group_rows: 0,
        all_rows: 0,
    };
    let mut left_out = Vec::new();
    rows.retain(|row| {
        let is_lone = usual.figures.len() + usual.labels.len() > 1
            && row.filled().nth(1).is_none()
            && row.filled().all(|(_, cell)| is_words(cell));
        let reason = if usual.is_total(row, &sums) {
            (sums.group_rows, sums.group) = (0, vec![0.0; usual.figures.len()]);
            Some(Reason::Total)
        } else if row.filled().next().is_some_and(|(_, cell)| {
            head.lines.iter().any(|line| line.starts_with(&*cell.shown()) && *line == row.shown())
        }) {
            Some(Reason::RepeatedHeader)
        } else if row.number >= remarks_from
            || (is_lone && (across.contains(&row.number) || REMARK.is_match(&row.shown())))
        {
            Some(Reason::Note)
        } else {
            sums.add(row, &usual);
            None
        };
        left_out.extend(reason.map(|reason| LeftOut { row: row.number, reason, text: row.shown() }));
        reason.is_none()
    });
    left_out
}

/// The columns that most rows fill: with figures, and with anything else.
struct Usual {
    figures: Vec<usize>,
    labels: Vec<usize>,
}

/// For each column of figures: since the last total, and since the start.
struct Sums {
    group: Vec<f64>,
    all: Vec<f64>,
    group_rows: usize,
    all_rows: usize,
}

impl Usual {
    fn of(rows: &[Row]) -> Self {
        let fullest = rows.iter().take(SAMPLE).map(|row| row.filled().count()).max().unwrap_or(0);
        let may_be_total = |row: &Row| {
            row.filled().count() < fullest && row.filled().any(|(_, cell)| HAS_LABEL.is_match(&cell.shown()))
        };
        let sample: Vec<&Row> = rows.iter().take(SAMPLE).filter(|row| !may_be_total(row)).collect();
        let count =
            |place: usize, is: fn(&Cell) -> bool| sample.iter().filter(|row| is(row.cell(place))).count();
        let places = 0..sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let (figures, others): (Vec<_>, Vec<_>) =
            places.partition(|place| count(*place, is_figure) * 2 > count(*place, Cell::is_filled));
        Self {
            figures,
            labels: others
                .into_iter()
                .filter(|place| count(*place, Cell::is_filled) * 2 >= sample.len())
                .collect(),
        }
    }

    fn is_total(&self, row: &Row, sums: &Sums) -> bool {
        let mut texts =
            row.filled().filter_map(
                |(place, cell)| if let Cell::Text(text) = cell { Some((place, &**text)) } else { None },
            );
        let label = texts.find(|(_, text)| text.len() <= 80 && HAS_LABEL.is_match(text));
        let others = || self.labels.iter().filter(|place| label.is_none_or(|(own, _)| own != **place));
        let missing = others().filter(|place| is_blank(row.cell(**place))).count();
        let has_figures = || self.figures.iter().any(|place| is_figure(row.cell(*place)));
        match label {
            None => missing > 0 && missing == self.labels.len() && sums.explain(row, self, 2),
            Some((place, text)) => {
                let is_first = row.filled().next().is_some_and(|(first, _)| first == place);
                let is_sparse = missing > 0 && missing * 2 >= others().count();
                let is_for_a_serial_number = is_first && self.figures.contains(&place);
                match ONLY_LABEL.is_match(text) {
                    true => {
                        is_sparse
                            || is_for_a_serial_number
                            || (is_first && others().count() == 0)
                            || sums.explain(row, self, 1)
                    }
                    false => {
                        sums.explain(row, self, if missing > 0 { 1 } else { 2 })
                            || (has_figures()
                                && (is_for_a_serial_number || (is_sparse && missing == others().count())))
                    }
                }
            }
        }
    }
}

impl Sums {
    fn add(&mut self, row: &Row, usual: &Usual) {
        for (index, place) in usual.figures.iter().enumerate() {
            let value = figure(row.cell(*place)).unwrap_or(0.0);
            self.group[index] += value;
            self.all[index] += value;
        }
        (self.group_rows, self.all_rows) = (self.group_rows + 1, self.all_rows + 1);
    }

    /// Whether at least half of the row's figures are sums of `fewest` rows or more. The others
    /// may be averages or rates.
    fn explain(&self, row: &Row, usual: &Usual, fewest: usize) -> bool {
        [(&self.group, self.group_rows), (&self.all, self.all_rows)].into_iter().any(|(sums, rows)| {
            let pairs = usual
                .figures
                .iter()
                .zip(sums)
                .filter_map(|(place, sum)| Some((figure(row.cell(*place))?, *sum)));
            let matches: Vec<bool> = pairs
                .filter(|(value, _)| *value != 0.0)
                .map(|(value, sum)| (value - sum).abs() <= 0.011 + sum.abs() * 1e-12)
                .collect();
            rows >= fewest
                && !matches.is_empty()
                && matches.iter().filter(|matches| **matches).count() * 2 >= matches.len()
        })
    }
}

fn is_blank(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if is_placeholder(text)) || !cell.is_filled()
}

/// The number of the first row of the remarks and signatures that close a table. They have no
/// figures, and stand apart from the data or read like captions.
fn remarks_from(rows: &[Row], usual: &Usual) -> u32 {
    let width = usual.figures.len() + usual.labels.len();
    let is_bare = |row: &&Row| {
        row.filled().all(|(_, cell)| !is_figure(cell))
            && (row.filled().count() * 2 <= width || !usual.figures.is_empty())
    };
    let start = rows.len() - rows.iter().rev().take_while(is_bare).count();
    let is_remark = |index: &usize| {
        let (row, before) = (&rows[*index], &rows[index - 1]);
        let stands_apart = row.number > before.number + 1
            || before.filled().any(|(_, cell)| ONLY_LABEL.is_match(&cell.shown()));
        (stands_apart && row.filled().count() == 1)
            || row.filled().all(|(_, cell)| is_words(cell) && REMARK.is_match(&cell.shown()))
    };
    (start.max(1)..rows.len())
        .find(is_remark)
        .filter(|_| width > 1)
        .map_or(u32::MAX, |index| rows[index].number)
}
