//! Chooses the tools to describe when there are more than the model can read.

use std::collections::HashSet;

use crate::model::ToolSpec;

/// Words that tell nothing about a tool. Other languages do without such a list, at a few tokens' cost.
const FILLER: &str = "a an and are as at be by for from given in is it its name number of on optional or \
    required specific specified that the their this to value which whose with";
/// A term in a tool's name counts as this many in its description.
const NAME_WEIGHT: f64 = 3.0;
const BEST_MATCHES: usize = 6;

/// The tools that fit in `tokens`, as JSON Schemas, in their given order. When all fit, all are given,
/// so that the prompt stays the same. Otherwise those that match the request come first, and then
/// those that stand first in `tools`.
pub fn shortlist(tools: &[ToolSpec], request: &str, tokens: usize) -> Vec<ToolSpec> {
    let sizes: Vec<usize> = tools.iter().map(ToolSpec::tokens).collect();
    if sizes.iter().sum::<usize>() <= tokens {
        return tools.to_vec();
    }
    let scores = scores(tools, request);
    let best = scores.iter().copied().fold(0.0, f64::max);
    let mut matches: Vec<usize> = (0..tools.len()).filter(|place| scores[*place] > best / 3.0).collect();
    matches.sort_by(|one, other| scores[*other].total_cmp(&scores[*one]));

    let (mut is_chosen, mut room) = (vec![false; tools.len()], tokens);
    for place in matches.into_iter().take(BEST_MATCHES).chain(0..tools.len()) {
        if !is_chosen[place] && sizes[place] <= room {
            (is_chosen[place], room) = (true, room - sizes[place]);
        }
    }
    tools.iter().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen).map(|(tool, _)| tool.clone()).collect()
}

/// A term counts for more the fewer tools have it.
fn scores(tools: &[ToolSpec], request: &str) -> Vec<f64> {
    let indexed: Vec<_> = tools
        .iter()
        .map(|tool| {
            (terms(&tool.name), terms(&format!("{} {} {}", tool.name, tool.description, tool.parameters)))
        })
        .collect();
    let mut wanted = Vec::from_iter(terms(request));
    wanted.sort();
    let mut scores = vec![0.0; tools.len()];
    for term in &wanted {
        let having = indexed.iter().filter(|(_, all)| all.contains(term)).count();
        let rarity = (tools.len() as f64 / having.max(1) as f64).ln();
        for (score, (name, _)) in scores.iter_mut().zip(&indexed).filter(|(_, (_, all))| all.contains(term)) {
            *score += rarity * if name.contains(term) { NAME_WEIGHT } else { 1.0 };
        }
    }
    scores
}

/// Rough stems, with `camelCase` taken apart. In a script without spaces, each pair of characters.
pub(super) fn terms(text: &str) -> HashSet<String> {
    let characters: Vec<char> = text.chars().collect();
    let kind = |character: char| (character.is_alphanumeric(), character >= '\u{2e80}');
    let runs = characters
        .chunk_by(|one, next| kind(*one) == kind(*next) && !(one.is_lowercase() && next.is_uppercase()));
    let mut terms = HashSet::new();
    for run in runs {
        let word = String::from_iter(run).to_lowercase();
        match kind(run[0]) {
            (true, true) => terms.extend(run.windows(run.len().min(2)).map(String::from_iter)),
            (true, false) if !FILLER.split(' ').any(|filler| filler == word) => {
                let singular = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&word);
                terms.insert(singular.chars().take(6).collect());
            }
            _ => {}
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_match_is_kept_in_either_script_and_the_order_never_changes() {
        let tools = [
            ("first", "Reads."),
            ("listOrders", "Lists."),
            ("leave", "查询剩余年假"),
            ("getInvoice", "Gets."),
        ]
        .map(|(name, about)| ToolSpec::new(name, &format!("{about} {}", "word ".repeat(200)), &json!({})));
        let names = |request, tokens| {
            shortlist(&tools, request, tokens).into_iter().map(|tool| tool.name).collect::<Vec<_>>()
        };
        assert_eq!(names("my invoices, please", 700), ["first", "getInvoice"]);
        assert_eq!(names("我还有几天年假？", 700), ["first", "leave"]);
        assert_eq!(names("my invoices, please", 7000).len(), 4);
    }
}
