//! The stretches of time that a routine can name. A week runs from Monday to Sunday.

use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::{Value, json};

use crate::mentions::periods::{self, Period};

pub fn week_of(day: Date) -> Period {
    let first = day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days());
    Period { first, last: first.saturating_add(6.days()) }
}

/// Those that move with the day, by the names that templates know them by.
pub fn relative(today: Date) -> [(&'static str, Period); 6] {
    let month_of = |day: Date| Period { first: day.first_of_month(), last: day.last_of_month() };
    let only = |day: Date| Period { first: day, last: day };
    [
        ("this_week", week_of(today)),
        ("last_week", week_of(today.saturating_sub(7.days()))),
        ("this_month", month_of(today)),
        ("last_month", month_of(today.first_of_month().saturating_sub(1.days()))),
        ("this_day", only(today)),
        ("last_day", only(today.saturating_sub(1.days()))),
    ]
}

/// A month without its year is the latest one of that name.
pub fn named_in(request: &str, today: Date) -> Vec<Period> {
    periods::of(request, today, |month| {
        today.year() - i16::from(month.is_some_and(|month| month > today.month()))
    })
}

/// The period that a request is about: a single day stands for its week, and none for this one.
pub fn meant_by(request: &str, today: Date) -> Period {
    match named_in(request, today)[..] {
        [] => week_of(today),
        [only] if only.first == only.last => week_of(only.first),
        [only, ..] => only,
    }
}

pub fn described(period: Period) -> Value {
    json!({
        "first": period.first.to_string(),
        "last": period.last.to_string(),
        "after": period.last.saturating_add(1.days()).to_string(),
        "month": period.first.strftime("%Y-%m").to_string(),
    })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_week_runs_from_monday_to_sunday_across_the_new_year() {
        let week = Period { first: date(2030, 12, 30), last: date(2031, 1, 5) };
        for today in [week.first, date(2031, 1, 1), week.last] {
            assert_eq!(meant_by("the usual one", today), week);
        }
        assert_eq!(meant_by("上周的", date(2031, 1, 6)), week);
        assert_eq!(meant_by("for the week of 31 December", date(2031, 2, 6)), week);
    }
}
