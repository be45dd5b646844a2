//! Which of a workbook's like sheets a request is about.

use std::sync::LazyLock;

use deskhand_documents::table::Holds;
use jiff::civil::Date;
use regex::Regex;

use super::columns::months_named;
use super::view;
use crate::agent::guided::catalog::Item;
use crate::mentions::{pattern, periods, words};

/// With more, the sheets are parts of one whole, and a figure for each would bury the total.
const MOST_APART: usize = 4;

static ALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(?:all|every|across)(?-u:\b)|所有|全部"));

pub struct Sheets {
    /// As the query tool takes them.
    pub names: Option<String>,
    /// The request does not tell whether it means one of them or all.
    pub is_open: bool,
}

/// Sheets for periods are one table. Of other like sheets, the request may mean only one.
pub fn of(item: &Item, request: &str) -> Sheets {
    let names: Vec<&str> = item.shapes().iter().map(|shape| shape.name.as_str()).collect();
    let has_dates = item.shapes()[0].columns.iter().any(|column| column.holds == Holds::Dates);
    let are_periods = names.iter().all(|name| months_named(name).is_some());
    let (asked, periods) = (words::of(request), periods::of(request, Date::ZERO, |_| 1));
    let is_named = |name: &&str| match months_named(name).filter(|_| are_periods) {
        Some((first, last)) => {
            !has_dates
                && periods.iter().any(|asked| asked.first.month() <= first && last <= asked.last.month())
        }
        None => words::names(&asked, name).is_some(),
    };
    let named: Vec<&str> = names.iter().copied().filter(is_named).collect();
    match named.is_empty() {
        false => Sheets { names: Some(named.join(", ")), is_open: false },
        true => Sheets {
            names: view::sheets(item),
            is_open: (2..=MOST_APART).contains(&names.len()) && !are_periods && !ALL.is_match(request),
        },
    }
}
