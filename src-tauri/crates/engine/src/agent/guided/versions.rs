//! Offices keep old versions of a document beside the one in force, often under names that mislead.

use deskhand_documents::file_name;
use jiff::civil::Date;

use super::catalog::{Catalog, Item};
use crate::mentions::{figures, periods, words};
use crate::tokens;

/// A document's date, and the parties to it, stand this near its start.
const HEAD_TOKENS: usize = 80;
/// The share of their words that versions have in common.
const LIKENESS: f64 = 0.7;

impl Catalog {
    /// The latest version of a document that is not dated in the future, unless the request names
    /// another: by its file, its year, or a name that only it has.
    pub fn in_force<'a>(&'a self, item: &'a Item, request: &str) -> &'a Item {
        let Some(chosen) = item.opening() else { return item };
        let documents = self.items.iter().filter_map(|other| Some((other, other.opening()?)));
        let versions: Vec<(&Item, &str)> = documents
            .filter(|(other, opening)| other.id == item.id || are_versions(chosen, opening))
            .collect();
        let (today, terms) = (jiff::ZonedDateTime::now().date(), words::telling(request));
        let is_unique_name = |term: &&String| {
            let has_it = |(_, opening): &&(&Item, &str)| words::has(opening, term);
            words::is_capitalised(request, term) && versions.iter().filter(has_it).count() == 1
        };
        let rank = |(version, opening): &&(&Item, &str)| {
            let (name, head) = (file_name(&version.file.real), tokens::prefix(opening, HEAD_TOKENS));
            let date = date(head, &name);
            (
                request.contains(&name),
                date.is_some_and(|date| figures::of(request).contains(&date.year().to_string())),
                words::found_in(&terms, head).into_iter().filter(is_unique_name).count(),
                date.filter(|date| *date <= today),
                version.id == item.id,
            )
        };
        versions.iter().max_by_key(rank).map_or(item, |(version, _)| version)
    }
}

/// The first whole date in the text, or else the latest year in the text or the name.
fn date(head: &str, name: &str) -> Option<Date> {
    let stated = periods::of(head, Date::ZERO, |_| 0)
        .into_iter()
        .map(|period| period.first)
        .find(|first| first.year() > 0);
    let years = figures::of(&format!("{head} {name}")).into_iter().filter_map(|figure| figure.parse().ok());
    let year = years.filter(|year| (1990..2100).contains(year)).max();
    stated.or_else(|| Date::new(year?, 1, 1).ok())
}

fn are_versions(one: &str, other: &str) -> bool {
    let wordy = |text: &str| -> Vec<String> {
        words::telling(text).into_iter().filter(|word| word.starts_with(char::is_alphabetic)).collect()
    };
    let are_alike = |one: &str, other: &str| {
        let (one, other) = (wordy(one), wordy(other));
        let shared = one.iter().filter(|word| other.contains(word)).count();
        shared as f64 >= LIKENESS * one.len().min(other.len()).max(1) as f64
    };
    let [title, other_title] = [one, other].map(|text| text.lines().next().unwrap_or_default());
    are_alike(title, other_title) && are_alike(one, other)
}
