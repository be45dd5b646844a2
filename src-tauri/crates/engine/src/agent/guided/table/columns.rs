//! Tables that have a column for each month or quarter, as budgets and targets do.

use jiff::civil::Date;

use super::view::{Field, View};
use crate::mentions::periods::{self, Period};
use crate::mentions::words;

/// The aliases of the columns that together cover just the period that the request names.
fn for_period(view: &View, request: &str) -> Vec<String> {
    let [asked] = periods::of(request, Date::ZERO, |_| 1)[..] else { return Vec::new() };
    let amounts = view.fields.iter().filter(|field| field.is_amount());
    let (for_periods, others): (Vec<&Field>, Vec<&Field>) =
        amounts.partition(|field| months_named(&field.column.name).is_some());
    let terms = words::telling(request);
    let names_another = others.iter().any(|field| !words::found_in(&terms, &field.column.name).is_empty());
    if view.fields.iter().any(Field::is_date) || for_periods.len() < 2 || names_another {
        return Vec::new();
    }
    let (first, last) = months(&asked);
    let is_within = |field: &Field| {
        let (from, to) = months_named(&field.column.name)?;
        (first <= from && to <= last).then(|| (field.alias.clone(), to - from + 1))
    };
    let within: Vec<(String, i8)> = for_periods.into_iter().filter_map(is_within).collect();
    // A second column for the same months is another measure, between which the model must choose.
    let is_covered =
        within.iter().map(|(_, months)| i32::from(*months)).sum::<i32>() == i32::from(last - first + 1);
    let is_whole = asked.first.day() == 1 && asked.last == asked.last.last_of_month();
    within.into_iter().map(|(alias, _)| alias).filter(|_| is_covered && is_whole).collect()
}

/// Takes out the columns for other periods, if the request names one.
pub fn narrow(view: &mut View, request: &str) {
    let wanted = for_period(view, request);
    view.fields.retain(|field| {
        let is_for_period = field.is_amount() && months_named(&field.column.name).is_some();
        wanted.is_empty() || !is_for_period || wanted.contains(&field.alias)
    });
    view.for_period = wanted;
}

/// The first and the last month of a sheet or a column that is named for a part of the year.
pub fn months_named(name: &str) -> Option<(i8, i8)> {
    periods::of(&format!("in {name}"), Date::ZERO, |_| 1).first().map(months)
}

fn months(period: &Period) -> (i8, i8) {
    (period.first.month(), period.last.month())
}
