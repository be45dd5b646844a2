//! Weighs the model's choice of a file against the words of the request. Neither can be trusted alone:
//! the model follows a likeness of names, and words miss every paraphrase.

use std::sync::LazyLock;

use regex::Regex;

use super::catalog::{Item, LIKELY};
use super::follow_up::Request;
use super::route::{Route, Then, Want};
use super::writing::PROSE;
use crate::mentions::{pattern, periods, words};
use crate::model::odds::{self, Token};
use crate::search::Outline;

/// One unit of evidence is worth this much in the logarithm of the model's odds.
const EVIDENCE: f64 = 3.0;
/// The chance of a file that the model did not think of.
const OUTSIDER: f64 = 0.012;
/// Below this, the model was set on answering, and only the grammar made it choose.
const LEAST_WISH: f64 = 0.02;
/// Of two tables that have a name, the smaller is the one about it.
const SIZE: f64 = 0.02;
/// What counts against a later sheet of a workbook, unless the request names it.
const ASIDE: f64 = 1.5;
const OTHERS: usize = 2;

/// With one of these, a second table that the request calls by its name is wanted too.
static COMPARES: LazyLock<Regex> =
    LazyLock::new(|| pattern("against|versus|compare|difference|[对相]比|差[额多]|超[出支过]"));

static FILES: LazyLock<Regex> =
    LazyLock::new(|| pattern("file|document|mention|search|文[件档]|哪份|提到|搜"));

pub fn is_forced(reply: &str, odds: &[Token]) -> bool {
    let verb = reply.find(['(', ',']).unwrap_or(reply.len());
    odds::of_part(odds, 1..1 + verb) < LEAST_WISH
}

pub fn weigh<'a>(route: &mut Route<'a>, choices: &[&'a Item], request: &Request, odds: &[Token]) {
    let weights = &request.weights;
    let start = |words: &str| odds::of_start(odds, &format!("\"{words}"));

    let asked = words::of(&request.rest);
    let is_aside = |item: &Item| {
        let is_first = choices
            .iter()
            .find(|other| other.file.real == item.file.real)
            .is_some_and(|first| first.id == item.id);
        !is_first && item.shapes().iter().all(|shape| words::names(&asked, &shape.name).is_none())
    };
    let chosen = route.items.clone();
    let score = |item: &Item| {
        let chance = match &chosen[..] {
            [] => OUTSIDER,
            chosen if odds.is_empty() => f64::from(chosen.iter().any(|one| one.id == item.id)),
            _ => start(&format!("ask({}", item.id)) / start("ask").max(f64::MIN_POSITIVE),
        };
        let rows = (item.rows() as f64).ln_1p();
        chance.clamp(OUTSIDER, 1.0).ln() + EVIDENCE * item.weight(weights) - rows * SIZE + breadth(item)
            - if is_aside(item) { ASIDE } else { 0.0 }
    };
    let mut ranked: Vec<(f64, &Item)> = choices.iter().map(|item| (score(item), *item)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let Some(&(_, best)) = ranked.first() else { return };
    let is_pointed_to = best.weight(weights) >= 2.0 * LIKELY;
    match (&route.want, &route.then, route.items.len()) {
        (Want::Facts, _, 1) => route.items = vec![best],
        (Want::Summary, _, 1) if chosen[0].is_table() && best.is_table() => route.items = vec![best],
        // A second table that the request does not name is the model's habit of planning too much.
        (Want::Facts | Want::Summary, _, 2) if chosen.iter().all(|item| item.is_table()) => {
            let first = ranked
                .iter()
                .map(|(_, item)| *item)
                .find(|item| chosen.iter().any(|one| one.id == item.id))
                .unwrap_or(best);
            route.items =
                [first].into_iter().chain(also_named(chosen.iter().copied(), first, request)).collect();
        }
        // The user asks what a file says, and not which file says it.
        (Want::Files(sought), ..)
            if best.weight(weights) >= LIKELY
                && !(FILES.is_match(&request.rest) && words::names(&asked, sought).is_some()) =>
        {
            (route.want, route.items) = (Want::Facts, vec![best])
        }
        (Want::Facts, _, 2) if chosen[1].weight(weights) < LIKELY => route.items.truncate(1),
        (Want::Talk, Then::Answer, _) if is_pointed_to => {
            (route.want, route.items) = (Want::FactsOrTalk, vec![best])
        }
        (Want::Talk, Then::Save(_), _)
            if is_pointed_to && best.is_table() && !PROSE.is_match(&request.rest) =>
        {
            (route.want, route.items) = (Want::FactsOrTalk, vec![best])
        }
        _ => {}
    }
    if let [first] = route.items[..]
        && COMPARES.is_match(&request.rest)
    {
        route.items.extend(also_named(ranked.iter().map(|(_, item)| *item), first, request).next());
    }
    // Any table gives some figure when asked, so one is tried only if the request points to it.
    let is_worth_a_try = |(score, item): &(f64, &Item)| {
        item.weight(weights) >= if item.is_table() { 2.5 * LIKELY } else { 1.5 * LIKELY }
            || chosen.iter().any(|one| one.id == item.id)
            || (breadth(item) > 0.5 && *score > (2.0 * OUTSIDER).ln())
    };
    route.others = ranked
        .into_iter()
        .filter(is_worth_a_try)
        .map(|(_, item)| item)
        .filter(|item| route.items.iter().all(|chosen| chosen.id != item.id))
        .take(OTHERS)
        .collect();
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
fn breadth(item: &Item) -> f64 {
    match item.outline {
        Outline::Document { tokens, .. } => (tokens as f64 / 300.0).clamp(1.0, 2.5).ln(),
        Outline::Tables(_) | Outline::Unreadable => 0.0,
    }
}
