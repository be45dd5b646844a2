//! A short account of the exchanges that no longer fit. Code writes it: a summary by the model would
//! keep the user waiting, and push the chat out of the server's cache.

use crate::model::Entry;
use crate::tokens;

const HEADING: &str = "Earlier in this chat, in short:";
/// With less, a line would say nothing.
const LEAST_LINE_TOKENS: usize = 30;
const MOST_LINE_TOKENS: usize = 120;

/// The start of each request and of its answer, within `room` tokens. Of too many, the first stays,
/// since it mostly sets the task, and the latest.
pub fn digest(exchanges: &[Vec<Entry>], room: usize) -> String {
    let room = room.saturating_sub(tokens::estimate(HEADING));
    let count = exchanges.len().min(room / LEAST_LINE_TOKENS);
    if count == 0 {
        return String::new();
    }
    let kept = exchanges[..1].iter().chain(&exchanges[exchanges.len() + 1 - count..]);
    let lines = kept.map(|exchange| line(exchange, (room / count).min(MOST_LINE_TOKENS)));
    lines.fold(HEADING.into(), |digest, line| digest + &line)
}

fn line(exchange: &[Entry], room: usize) -> String {
    let asked = exchange.iter().find_map(|entry| match entry {
        Entry::User(text) => Some(text),
        _ => None,
    });
    let answered = exchange.iter().rev().find_map(|entry| match entry {
        Entry::Assistant { content, .. } => Some(content),
        _ => None,
    });
    let room = room.saturating_sub(tokens::estimate("\nUser: … You: …"));
    let asked = cut(asked.map_or("", String::as_str), room * 2 / 3);
    let answered = cut(answered.map_or("", String::as_str), room.saturating_sub(tokens::estimate(&asked)));
    format!("\nUser: {asked} You: {answered}")
}

/// Half a figure would be another figure, so it goes whole.
fn cut(text: &str, room: usize) -> String {
    let start = tokens::prefix(text, room);
    match start.len() == text.len() {
        true => text.replace('\n', " "),
        false => {
            let whole = start.trim_end_matches(|sign: char| sign.is_ascii_digit() || ".,".contains(sign));
            format!("{}…", whole.replace('\n', " "))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn exchange(asked: &str, answered: &str) -> Vec<Entry> {
        vec![Entry::User(asked.into()), Entry::Assistant { content: answered.into(), calls: Vec::new() }]
    }

    #[test]
    fn the_first_and_the_latest_exchanges_stay_and_no_figure_is_halved() {
        let all: Vec<_> = (0..9).map(|place| exchange(&format!("q{place}"), &"7".repeat(90))).collect();
        assert_eq!(digest(&all, 80), format!("{HEADING}\nUser: q0 You: …\nUser: q8 You: …"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_digest_fits_its_room(texts in prop::collection::vec("[a-z合同0-9 \n]{0,200}", 0..12), room in 0..400usize) {
            let all: Vec<_> = texts.iter().map(|text| exchange(text, text)).collect();
            prop_assert!(tokens::estimate(&digest(&all, room)) <= room);
        }
    }
}
