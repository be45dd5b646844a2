//! Weighs the model's choice of a file against the words of the request. Neither can be trusted alone:
//! the model follows a likeness of names, and words miss every paraphrase.

use super::catalog::{Item, LIKELY, Weights};
use super::route::{Route, Then, Want};
use crate::model::odds::{self, Token};
use crate::search::Outline;

/// One unit of evidence is worth this much in the logarithm of the model's odds.
const EVIDENCE: f64 = 3.0;
/// The chance of a file that the model did not think of.
const OUTSIDER: f64 = 0.015;
/// Below this, the model was set on answering, and only the grammar made it choose.
const LEAST_WISH: f64 = 0.02;
/// Of two tables that have a name, the smaller is the one about it.
const SIZE: f64 = 0.02;
const OTHERS: usize = 2;

pub fn is_forced(reply: &str, odds: &[Token]) -> bool {
    let verb = reply.find(['(', ',']).unwrap_or(reply.len());
    odds::of_part(odds, 1..1 + verb) < LEAST_WISH
}

pub fn weigh<'a>(route: &mut Route<'a>, choices: &[&'a Item], weights: &Weights, odds: &[Token]) {
    let start = |words: &str| odds::of_start(odds, &format!("\"{words}"));

    let score = |item: &Item| {
        let chance = match &route.items[..] {
            [] => OUTSIDER,
            chosen if odds.is_empty() => f64::from(chosen.iter().any(|one| one.id == item.id)),
            _ => start(&format!("ask({}", item.id)) / start("ask").max(f64::MIN_POSITIVE),
        };
        let rows = (item.shapes().iter().map(|shape| shape.rows).sum::<u64>() as f64).ln_1p();
        chance.clamp(OUTSIDER, 1.0).ln() + EVIDENCE * item.weight(weights) - rows * SIZE + breadth(item)
    };
    let mut ranked: Vec<(f64, &Item)> = choices.iter().map(|item| (score(item), *item)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let Some(&(_, best)) = ranked.first() else { return };
    let is_pointed_to = best.weight(weights) >= 2.0 * LIKELY;
    match (&route.want, &route.then, route.items.len()) {
        (Want::Facts, _, 1) => route.items = vec![best],
        (Want::Talk, Then::Answer, _) if is_pointed_to => {
            (route.want, route.items) = (Want::FactsOrTalk, vec![best])
        }
        (Want::Talk, Then::Save(_), _) if is_pointed_to && best.is_table() => {
            (route.want, route.items) = (Want::FactsOrTalk, vec![best])
        }
        _ => {}
    }
    // Any table gives some figure when asked, so one is tried only if the request points to it.
    let is_worth_a_try = |(score, item): &(f64, &Item)| {
        item.weight(weights) >= LIKELY || (!item.is_table() && *score > (2.0 * OUTSIDER).ln())
    };
    route.others = ranked
        .into_iter()
        .filter(is_worth_a_try)
        .map(|(_, item)| item)
        .filter(|item| route.items.iter().all(|chosen| chosen.id != item.id))
        .take(OTHERS)
        .collect();
}

/// A long document, such as a manual, answers more questions than its name suggests.
fn breadth(item: &Item) -> f64 {
    match item.outline {
        Outline::Document { tokens, .. } => (tokens as f64 / 300.0).clamp(1.0, 4.0).ln(),
        Outline::Tables(_) | Outline::Unreadable => 0.0,
    }
}
