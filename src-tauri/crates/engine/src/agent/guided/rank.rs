//! Weighs the model's choice of a file against the words of the request. Neither can be trusted alone:
//! the model follows a likeness of names, and words miss every paraphrase.

use std::sync::LazyLock;

use deskhand_protocol::Language;
use regex::Regex;

use super::catalog::{Item, LIKELY};
use super::follow_up::Request;
use crate::mentions::{self, pattern, periods, words};
use crate::search::Outline;

/// One unit of evidence is worth this much in the logarithm of the model's odds.
const EVIDENCE: f64 = 2.2;
/// Chinese takes several tokens a word, which spreads the odds of a Chinese name thin.
const TRUST_IN_CHINESE: f64 = 0.5;
/// The chance of a file that the model did not think of.
const OUTSIDER: f64 = 0.012;
/// Of two tables that have a name, the smaller is the one about it.
const SIZE: f64 = 0.02;
/// What counts against a later sheet of a workbook, unless the request names it.
const ASIDE: f64 = 0.7;
const OTHERS: usize = 2;

/// With one of these, a second table that the request calls by its name is wanted too.
static COMPARES: LazyLock<Regex> =
    LazyLock::new(|| pattern("against|versus|compare|difference|[对相]比|差[额多]|超[出支过]"));

/// The likeliest file first.
pub struct Ranking<'a>(Vec<Candidate<'a>>);

struct Candidate<'a> {
    item: &'a Item,
    /// In the model's view.
    chance: f64,
    /// Of the request's words.
    weight: f64,
    score: f64,
}

impl<'a> Ranking<'a> {
    /// `chances` go with the items, or are empty if the model was not asked.
    pub fn new(items: &[&'a Item], chances: &[f64], request: &Request) -> Self {
        let (asked, terms) = (words::of(&request.rest), words::telling(&request.rest));
        let trust = if mentions::language(&request.rest) == Language::Zh { TRUST_IN_CHINESE } else { 1.0 };
        let candidate = |(place, item): (usize, &&'a Item)| {
            let (chance, weight) =
                (chances.get(place).copied().unwrap_or_default(), item.weight(&request.weights));
            let shared = |item: &Item| words::found_in(&terms, &item.line()).len();
            let is_aside = items[..place]
                .iter()
                .any(|other| other.file.real == item.file.real && shared(other) >= shared(item))
                && item.shapes().iter().all(|shape| words::names(&asked, &shape.name).is_none());
            let score = chance.max(OUTSIDER).ln() * trust + EVIDENCE * weight
                - (item.rows() as f64).ln_1p() * SIZE
                - if is_aside { ASIDE } else { 0.0 };
            Candidate { item, chance, weight, score }
        };
        let mut candidates: Vec<Candidate> = items.iter().enumerate().map(candidate).collect();
        candidates.sort_by(|one, other| other.score.total_cmp(&one.score));
        Self(candidates)
    }

    pub fn items(&self) -> impl Iterator<Item = &'a Item> {
        self.0.iter().map(|candidate| candidate.item)
    }

    pub fn best(&self) -> Option<&'a Item> {
        self.items().next()
    }

    /// The best, if the request's words are enough to choose it.
    pub fn pointed_to(&self) -> Option<&'a Item> {
        self.0.first().filter(|best| best.weight >= 2.0 * LIKELY).map(|best| best.item)
    }

    /// A table that the request can hardly not be about.
    pub fn table_named(&self) -> Option<&'a Item> {
        self.0.iter().find(|one| one.item.is_table() && one.weight >= 3.0 * LIKELY).map(|one| one.item)
    }

    pub fn favourite(&self) -> Option<&'a Item> {
        self.0.iter().find(|one| one.chance > 0.5).map(|one| one.item)
    }

    /// A file that is wanted beside the best. The model plans for a second more often than there is one.
    pub fn second(&self, is_planned: bool, request: &Request) -> Option<&'a Item> {
        let (best, rest) = self.0.split_first()?;
        let is_wanted = is_planned || COMPARES.is_match(&request.rest);
        let by_name = also_named(rest.iter().map(|one| one.item), best.item, request).next();
        let by_words = rest.iter().find(|one| {
            let is_named = request.named.len() > 1 && one.item.file.real != best.item.file.real;
            is_named
                || (is_planned && one.weight >= 2.0 * LIKELY && one.item.is_table() != best.item.is_table())
        });
        by_name.or(by_words.map(|one| one.item)).filter(|_| is_wanted)
    }

    /// Any table gives some figure when asked, so it needs better grounds than a document.
    pub fn worth_a_try(&self, chosen: &[&Item]) -> Vec<&'a Item> {
        let is_worth_it = |one: &&Candidate| match one.item.is_table() {
            true => one.chance >= 0.25 || (one.chance >= 0.05 && one.weight >= 2.5 * LIKELY),
            false => one.chance >= 0.1 || one.weight >= 1.5 * LIKELY || is_broad(one.item),
        };
        let others = self.0.iter().filter(is_worth_it).map(|one| one.item);
        others.filter(|item| chosen.iter().all(|chosen| chosen.id != item.id)).take(OTHERS).collect()
    }
}

/// The other tables that the request calls by a word of their name.
pub fn also_named<'a>(
    items: impl Iterator<Item = &'a Item>,
    table: &Item,
    request: &Request,
) -> impl Iterator<Item = &'a Item> {
    let mut terms = words::telling(&periods::without(&request.rest));
    let cells = table.shapes().iter().flat_map(|shape| &shape.columns).flat_map(|column| &column.examples);
    let own = cells.fold(table.line(), |own, cell| own + " " + cell);
    terms.retain(|term| table.is_table() && !words::has(&own, term));
    items.filter(move |item| item.is_table() && !words::found_in(&terms, &item.id).is_empty())
}

/// A long document, such as a manual, answers more questions than its name suggests.
fn is_broad(item: &Item) -> bool {
    matches!(item.outline, Outline::Document { tokens: 500.., .. })
}
