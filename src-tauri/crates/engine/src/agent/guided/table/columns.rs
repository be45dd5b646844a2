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
    let wanted = each_month(months(&asked));
    let is_within = |field: &Field| {
        let own = each_month(months_named(&field.column.name)?);
        own.iter().all(|month| wanted.contains(month)).then(|| (field.alias.clone(), own.len()))
    };
    let within: Vec<(String, usize)> = for_periods.into_iter().filter_map(is_within).collect();
    // A second column for the same months is another measure, between which the model must choose.
    let is_covered = within.iter().map(|(_, months)| months).sum::<usize>() == wanted.len();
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

/// A run of months may go over the end of the year.
fn each_month((first, last): (i8, i8)) -> Vec<i8> {
    (0..=(last - first).rem_euclid(12)).map(|step| (first + step - 1) % 12 + 1).collect()
}
