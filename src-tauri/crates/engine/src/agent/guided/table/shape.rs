//! Makes the model's query one that the table tool can run, and mends two common confusions: one row
//! for a total, and a count of rows for a count of things.

use std::sync::LazyLock;

use deskhand_documents::query::Operation;
use regex::Regex;

use super::named::Mention;
use super::select::{PARTS_OF_DATES, Select};
use super::view::{Field, View};
use crate::agent::guided::follow_up::Request;
use crate::mentions::{pattern, words};

/// In a table with such a column, a row need not be one thing.
static QUANTITY: LazyLock<Regex> = LazyLock::new(|| pattern("qty|quantity|units|pieces|pcs|数量|数$"));
static ADDED_UP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "total|altogether|overall|in all|across|combined|most(?:$|[,.?]| (?:on|from|in|to) )|合计|总|加起来|[一共]共|累计|最多",
    )
});
static COUNTS: LazyLock<Regex> =
    LazyLock::new(|| pattern("many|number|count|often|几|多少[个次笔条单张人位名]|[次笔人个]数"));
static SINGLE: LazyLock<Regex> = LazyLock::new(|| pattern("single|individual|单[笔次张]|[哪那]一?[笔次张]"));

pub fn shape(select: &mut Select, view: &View, mentions: &[Mention], request: &Request) {
    let is_label = |alias: &&String| {
        PARTS_OF_DATES.contains(&alias.as_str())
            || view.field(alias).is_some_and(|field| field.is_text() && (field.repeats || field.is_joined))
    };
    let values = |alias: &String| {
        select
            .tests
            .iter()
            .find(|test| test.column == *alias && test.operator == "=")
            .map_or(0, |test| test.values.len())
    };
    let label = select.columns.iter().filter(is_label).find(|alias| values(alias) != 1).cloned();
    let compared = select.tests.iter().map(|test| test.column.clone()).find(|alias| values(alias) > 1);
    let group = select.group.take().filter(|group| values(group) != 1);

    let is_row = |alias: &String| {
        view.field(alias).is_some_and(|field| field.is_text() && !field.repeats && !field.is_joined)
    };
    let extreme = match &select.aggregate {
        // Groups of one row each are rows, of which the user wants to see more than the key.
        Some((Operation::Sum, column)) if group.as_ref().is_some_and(is_row) => {
            column.clone().zip(select.top)
        }
        Some((Operation::Max, column)) if group.is_none() || select.top.is_some() => {
            column.clone().map(|column| (column, select.top.unwrap_or(1)))
        }
        Some((Operation::Min, column)) if group.is_none() => column.clone().map(|column| (column, -1)),
        None => select.order.clone().zip(select.top),
        Some(_) => None,
    };
    if let Some((column, top)) = extreme {
        let is_added_up = ADDED_UP.is_match(&request.rest)
            && !SINGLE.is_match(&request.rest)
            && view.field(&column).is_some_and(Field::is_amount);
        (select.group, select.top) =
            (group.or(label).filter(|group| is_added_up && !is_row(group)), Some(top));
        (select.aggregate, select.order) = match select.group {
            Some(_) => (Some((Operation::Sum, Some(column))), None),
            None => (None, Some(column)),
        };
    } else if select.aggregate.is_some() {
        select.group = group.or(label).or(compared.clone());
        // Of two things that are compared, the user wants both.
        select.top = select.top.filter(|_| select.group.is_some() && select.group != compared);
    } else {
        (select.order, select.top) = (None, None);
    }

    let (asked, terms) = (words::of(&request.rest), words::telling(&request.rest));
    let is_counted = |mention: &Mention| {
        let before = asked.get(..mention.span.start).unwrap_or_default();
        before.iter().rev().take(2).any(|word| ["many", "少", "几"].contains(&word.as_str()))
            && !before.last().is_some_and(|word| ["次", "笔", "条", "单"].contains(&word.as_str()))
    };
    let is_quantity = |field: &&Field| {
        let is_named = !words::found_in(&terms, &field.column.name).is_empty()
            && select.tests.iter().all(|test| test.column != field.alias);
        field.is_amount()
            && match QUANTITY.is_match(&field.column.name) {
                true => is_named || mentions.iter().any(is_counted),
                false => {
                    is_named
                        && !COUNTS.is_match(&request.rest)
                        && words::found_in(&words::telling(&field.column.name), &view.item.file.shown)
                            .is_empty()
                }
            }
    };
    if let (Some((Operation::Count, _)), Some(field)) =
        (&select.aggregate, view.fields.iter().find(is_quantity))
    {
        select.aggregate = Some((Operation::Sum, Some(field.alias.clone())));
    }
}
