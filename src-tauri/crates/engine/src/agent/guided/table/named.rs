//! The values and the periods of one table that a request names.

use std::ops::Range;

use jiff::civil::Date;

use super::view::{Field, View};
use crate::agent::guided::follow_up::Request;
use crate::mentions::periods::{self, Period};
use crate::mentions::words::{self, Named};

/// Some words of the request, and every value of one column that they fit equally well.
#[derive(Clone)]
pub struct Mention {
    pub column: String,
    pub values: Vec<String>,
    pub words: String,
    pub span: Range<usize>,
    /// They are the whole value or written as a name, and are not also words for the table itself.
    pub is_sure: bool,
    /// A word such as "not" or "except" stands just before them.
    pub is_negated: bool,
}

impl Mention {
    pub fn operator(&self) -> &'static str {
        if self.is_negated { "!=" } else { "=" }
    }
}

/// The spans of those from different texts are moved apart, so that they are not taken for the same words.
pub fn values(view: &View, request: &Request) -> Vec<Mention> {
    let (all, latest) = (mentions(view, &request.rest), mentions(view, &request.latest));
    let is_overruled = |old: &Mention| {
        latest.iter().any(|new| new.column == old.column) && latest.iter().all(|new| new.values != old.values)
    };
    let mut kept: Vec<Mention> = all.into_iter().filter(|old| !is_overruled(old)).collect();
    let lost: Vec<Mention> =
        latest.into_iter().filter(|new| kept.iter().all(|old| old.values != new.values)).collect();
    kept.extend(
        lost.into_iter().map(|new| Mention { span: new.span.start + 1000..new.span.end + 1000, ..new }),
    );
    let pointed_at = mentions(view, &request.pointed_at)
        .into_iter()
        .filter(|old| old.is_sure && kept.iter().all(|new| new.column != old.column));
    let offered: Vec<Mention> = pointed_at
        .map(|old| Mention { span: old.span.start + 2000..old.span.end + 2000, is_sure: false, ..old })
        .collect();
    kept.into_iter().chain(offered).collect()
}

pub fn mentions(view: &View, request: &str) -> Vec<Mention> {
    let (asked, own) = (words::of(request), words::of(&view.own_words()));
    let mut found: Vec<(Named, &Field, &String)> = Vec::new();
    for field in view.fields.iter().filter(|field| field.is_text()) {
        found.extend(
            field.values.iter().filter_map(|value| Some((words::names(&asked, value)?, field, value))),
        );
    }
    let strength = |named: &Named| (named.span().len(), matches!(named, Named::Whole(_)));
    let mut spans: Vec<&Named> = found.iter().map(|(named, ..)| named).collect();
    spans.sort_by_key(|named| (named.span().start, strength(named)));
    spans.dedup();
    let mut mentions: Vec<Mention> = Vec::new();
    for (named, field, value) in &found {
        let span = named.span();
        let is_beaten = spans.iter().any(|other| {
            other.span().start < span.end
                && span.start < other.span().end
                && strength(other) > strength(named)
        });
        let is_own = own
            .windows(span.len())
            .any(|run| run.iter().zip(&asked[span.clone()]).all(|(one, other)| words::are_alike(one, other)));
        let is_whole = matches!(named, Named::Whole(_));
        match mentions.iter_mut().find(|mention| mention.span == *span && mention.column == field.alias) {
            _ if is_beaten || (is_own && !is_whole) => {}
            Some(mention) => mention.values.push(value.to_string()),
            None => mentions.push(Mention {
                column: field.alias.clone(),
                values: vec![value.to_string()],
                words: asked[span.clone()].join(if words::is_spaceless(&asked[span.start]) {
                    ""
                } else {
                    " "
                }),
                span: span.clone(),
                is_negated: is_negated(&asked[..span.start]),
                is_sure: !is_own
                    && (is_whole
                        || words::is_spaceless(&asked[span.start])
                        || words::is_capitalised(request, &asked[span.start])),
            }),
        }
    }
    // A word that many values have, such as "Ltd", names none of them.
    mentions.retain(|mention| mention.values.len() <= 6);
    mentions.truncate(8);
    mentions
}

/// `before` are the words up to a value. An apostrophe parts "isn't" in two.
fn is_negated(before: &[String]) -> bool {
    const NEGATIONS: &str = "not t 不 never except excluding exclude without non havent havnt hasnt isnt arent wasnt werent didnt 未 没 非 除";
    const BETWEEN: &str = "yet been be for the in from 有 了 被 是 含 包 括 算";
    let mut earlier = before.iter().rev().skip_while(|word| words::is_among(BETWEEN, word));
    earlier.next().is_some_and(|word| words::is_among(NEGATIONS, word))
}

/// The column of dates that the request is about, and its periods. A month without a year is the
/// latest one that the table has.
pub fn periods<'a>(view: &'a View, request: &Request, today: Date) -> Option<(&'a Field, Vec<Period>)> {
    let terms = words::telling(&request.rest);
    let dates = view.fields.iter().rev().filter(|field| field.is_date());
    let field =
        dates.max_by_key(|field| (words::found_in(&terms, &field.column.name).len(), !field.is_joined))?;
    let months: Vec<Date> =
        field.values.iter().filter_map(|month| format!("{month}-01").parse().ok()).collect();
    let year_of = |month: Option<i8>| {
        let fitting = months.iter().filter(|first| month.is_none_or(|month| first.month() == month));
        let years = if fitting.clone().next().is_some() {
            fitting.map(|first| first.year()).collect()
        } else {
            months.iter().map(|first| first.year()).collect::<Vec<_>>()
        };
        let is_current = month.is_none() && years.contains(&today.year());
        let past = years.iter().copied().filter(|year| *year <= today.year()).max();
        if is_current { today.year() } else { past.or(years.iter().copied().min()).unwrap_or(today.year()) }
    };
    let read = |text: &str| periods::of(text, today, year_of);
    let mut periods = Some(read(&request.latest))
        .filter(|periods| !periods.is_empty())
        .unwrap_or_else(|| read(&request.rest));
    // The date in a file's name may be when it was made, and is then only a way to name the file.
    let in_name = read(&view.item.file.shown);
    let has_rows = |period: &Period| {
        months.iter().any(|first| period.first <= first.last_of_month() && *first <= period.last)
    };
    periods.retain(|period| {
        has_rows(period) || in_name.iter().all(|named| named.first.month() != period.first.month())
    });
    Some((field, periods)).filter(|(_, periods)| !periods.is_empty())
}

/// Whether the request is about a month or a quarter of which the table knows nothing.
pub fn lacks_period(view: &View, mentions: &[Mention], request: &Request) -> bool {
    let months = |text: &str| -> Vec<(i8, i8)> {
        let periods =
            periods::of(text, Date::ZERO, |_| 1).into_iter().filter(|period| period.first < period.last);
        periods
            .map(|period| (period.first.month(), period.last.month()))
            .filter(|months| *months != (1, 12))
            .collect()
    };
    let named: String = mentions.iter().flat_map(|mention| [&mention.words, " ; "]).collect();
    let known =
        [view.own_words(), view.sheet.clone().unwrap_or_default(), named].map(|text| months(&text)).concat();
    let is_known = |(first, last): &(i8, i8)| known.iter().any(|(from, to)| first <= from && to <= last);
    !view.fields.iter().any(Field::is_date) && !months(&request.rest).iter().all(is_known)
}
