//! Decides what each column holds, and puts its cells into that form.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::date::{self, Order, Reading};
use super::header::{Head, SAMPLE};
use super::number::{self, Decimal, is_placeholder};
use crate::pattern;
use crate::sheet::{Cell, Row};

const SCALES: &str = r"[十百千]?[万亿]?[美欧港日]?元|[万亿]|thousands?|millions?|billions?|\b(?:USD|EUR|CNY|RMB|GBP|HKD|JPY)\b(?: ?(?:thousands?|millions?|'000))?";
static UNIT_IN_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"[(（\[/] *(?:单位[:：])?([^()（）]*?(?:{SCALES}|%|[$€£¥]|'000)[^()（）\]]*?) *[)）\]]?$"
    ))
});
static UNIT_IN_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?:单位|單位|units?) *[:：] *([^\s|)）]*(?:{SCALES}))|\bin ((?:\S+ )?(?:{SCALES})(?: of \w+)?)|[(（]({SCALES})[)）]"
    ))
});
static COUNTS_THINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:qty|quantity|count|units|days|hours|headcount)\b|[人件次天笔]数|数量|率|占比")
});
static NAMES_THINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[^a-z])(?:id|no\.?|code|year|phone|zip)$|号$|编码|代码|电话|手机|^年[份度]?$")
});
static NAMES_DATES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^a-z])date(?:$|[^a-z])|日期"));

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub holds: Holds,
    /// Such as 万元 or €. With `%`, the values are fractions. Several currencies are parted by ` / `.
    pub unit: Option<String>,
    /// The first few different values.
    pub examples: Vec<String>,
    /// How many cells are not of the column's kind, and the first of them with its row.
    pub misfits: u64,
    pub first_misfit: Option<(u32, String)>,
    pub uncalculated: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Holds {
    #[default]
    Text,
    Figures,
    /// Whole numbers that name things, such as years and order numbers.
    Serials,
    Dates,
    /// Dates such as 03/04/2026, with nothing to show which is the month.
    UnclearDates,
}

/// Gives each column that has a name or a value, with its place in a row.
pub fn settle(rows: &mut [Row], head: &Head) -> Vec<(usize, Column)> {
    let width = rows.iter().map(|row| row.cells.len()).chain([head.names.len()]).max().unwrap_or(0);
    let usual = usual_decimal(rows.iter().take(SAMPLE).flat_map(|row| &row.cells), Decimal::Point);
    let title_unit =
        UNIT_IN_TITLE.captures(&head.title).and_then(|found| found.iter().skip(1).flatten().next());
    let (mut columns, mut taken) = (Vec::new(), HashSet::new());
    for place in 0..width {
        let name = head.names.get(place).filter(|name| !name.is_empty());
        if name.is_none() && !rows.iter().any(|row| row.cell(place).is_filled()) {
            continue;
        }
        let name = name.cloned().unwrap_or_else(|| format!("column_{}", place + 1));
        let mut names =
            (1..).map(|number| if number == 1 { name.clone() } else { format!("{name}_{number}") });
        let mut column = Column {
            name: names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default(),
            ..Column::default()
        };
        column.unit = UNIT_IN_NAME.captures(&name).map(|found| found[1].to_owned());
        convert(rows, place, &mut column, usual);
        if column.holds == Holds::Figures && !COUNTS_THINGS.is_match(&name) {
            column.unit = column.unit.or(title_unit.map(|unit| unit.as_str().into()));
        }
        columns.push((place, column));
    }
    columns
}

fn convert(rows: &mut [Row], place: usize, column: &mut Column, usual: Decimal) {
    let cells = || rows.iter().map(|row| row.cell(place));
    // Spread over the whole table, since its start may be unlike the rest.
    let filled = || {
        cells().filter(|cell| {
            !matches!(cell, Cell::Empty | Cell::Uncalculated)
                && !matches!(cell, Cell::Text(text) if is_placeholder(text))
        })
    };
    let sample: Vec<&Cell> = filled().step_by(filled().count() / 2000 + 1).collect();
    let is_date = |cell: &Cell| {
        matches!(cell, Cell::Date(_)) || matches!(cell, Cell::Text(text) if date::parse(text).is_some())
    };
    let dates = sample.iter().filter(|cell| is_date(cell)).count();
    let day_numbers =
        sample.iter().filter(|cell| super::figure(cell).and_then(date::from_number).is_some()).count();
    let figures = sample.iter().filter(|cell| super::is_figure(cell)).count();
    let is_code = |cell: &Cell| matches!(cell, Cell::Text(text) if text.len() > 1 && (text.starts_with('0') || text.len() > 15) && text.bytes().all(|sign| sign.is_ascii_digit()));
    let names_things = NAMES_THINGS.is_match(&column.name);

    if (dates * 3 > sample.len() || NAMES_DATES.is_match(&column.name))
        && (dates + day_numbers) * 2 > sample.len()
    {
        convert_dates(rows, place, column);
    } else if (figures * 2 > sample.len()
        || (sample.is_empty() && cells().any(|cell| *cell == Cell::Uncalculated)))
        && !cells().any(is_code)
        && !(names_things && filled().any(|cell| !super::is_figure(cell)))
    {
        let usual = usual_decimal(sample.into_iter(), usual);
        convert_figures(rows, place, column, usual);
        let is_whole = |row: &Row| !matches!(row.cell(place), Cell::Number(value) if value.fract() != 0.0);
        column.holds =
            if names_things && rows.iter().all(is_whole) { Holds::Serials } else { Holds::Figures };
    } else {
        for cell in cells_mut(rows, place)
            .map(|(_, cell)| cell)
            .filter(|cell| matches!(cell, Cell::Number(_) | Cell::Share(_) | Cell::Date(_)))
        {
            *cell = Cell::text(&cell.shown());
        }
    }
    column.uncalculated = rows.iter().filter(|row| *row.cell(place) == Cell::Uncalculated).count() as u64;
    for cell in rows.iter().take(SAMPLE).map(|row| row.cell(place)).filter(|cell| cell.is_filled()) {
        if column.examples.len() < 8 && !column.examples.iter().any(|example| *example == cell.shown()) {
            column.examples.push(cell.shown().into());
        }
    }
}

fn convert_figures(rows: &mut [Row], place: usize, column: &mut Column, usual: Decimal) {
    let mut units: Vec<&str> = Vec::new();
    for (number, cell) in cells_mut(rows, place) {
        let (value, unit) = match &*cell {
            Cell::Empty | Cell::Uncalculated | Cell::Number(_) => continue,
            Cell::Share(share) => (Cell::Number(*share), Some("%")),
            Cell::Text(text) | Cell::Date(text) => match number::parse(text, usual) {
                Some(figure) => (Cell::Number(figure.value_in(column.unit.as_deref())), figure.unit),
                None => (misfit(column, number, text), None),
            },
        };
        *cell = value;
        units.extend(unit.filter(|unit| !units.contains(unit)));
    }
    match (&column.unit, &units[..]) {
        // The name says percent and the cells do not, so they are not fractions.
        (Some(unit), []) if unit == "%" => column.unit = None,
        (None, [_]) | (_, [_, _, ..] | ["%"]) => column.unit = Some(units.join(" / ")),
        _ => {}
    }
}

fn convert_dates(rows: &mut [Row], place: usize, column: &mut Column) {
    let read = |row: &Row| if let Cell::Text(text) = row.cell(place) { date::parse(text) } else { None };
    let readings: Vec<Option<Reading>> = rows.iter().map(read).collect();
    let shown = |wanted: Order| {
        readings
            .iter()
            .any(|reading| matches!(reading, Some(Reading::Sure(_, Some(order))) if *order == wanted))
    };
    let orders = (shown(Order::DayFirst), shown(Order::MonthFirst));
    if let (true, Some(index)) = (
        orders.0 == orders.1,
        readings.iter().position(|reading| matches!(reading, Some(Reading::Either { .. }))),
    ) {
        column.holds = Holds::UnclearDates;
        column.first_misfit = Some((rows[index].number, rows[index].cell(place).shown().into()));
        return;
    }
    column.holds = Holds::Dates;
    for (row, reading) in rows.iter_mut().zip(readings) {
        let Some(cell) = row
            .cells
            .get_mut(place)
            .filter(|cell| !matches!(cell, Cell::Empty | Cell::Date(_) | Cell::Uncalculated))
        else {
            continue;
        };
        let iso = match reading {
            Some(Reading::Sure(iso, _)) => Some(iso),
            Some(Reading::Either { day_first, month_first }) => {
                Some(if orders.0 { day_first } else { month_first })
            }
            None => super::figure(cell).and_then(date::from_number),
        };
        *cell = iso.map_or_else(|| misfit(column, row.number, &cell.shown()), |iso| Cell::Date(iso.into()));
    }
}

fn misfit(column: &mut Column, row: u32, text: &str) -> Cell {
    if is_placeholder(text) {
        return Cell::Empty;
    }
    column.misfits += 1;
    column.first_misfit.get_or_insert_with(|| (row, text.into()));
    Cell::text(text)
}

fn usual_decimal<'a>(cells: impl Iterator<Item = &'a Cell>, otherwise: Decimal) -> Decimal {
    let shown = cells.filter_map(|cell| {
        if let Cell::Text(text) = cell { number::parse(text, otherwise)?.shows } else { None }
    });
    match shown.map(|decimal| if decimal == Decimal::Point { 1 } else { -1 }).sum::<i64>() {
        0 => otherwise,
        1.. => Decimal::Point,
        ..0 => Decimal::Comma,
    }
}

fn cells_mut(rows: &mut [Row], place: usize) -> impl Iterator<Item = (u32, &mut Cell)> {
    rows.iter_mut().filter_map(move |row| Some((row.number, row.cells.get_mut(place)?)))
}
