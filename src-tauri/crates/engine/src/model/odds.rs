//! How sure a model was of what it wrote, and what else it might have written. A server gives these
//! odds from before any grammar was applied.

use std::ops::Range;

use serde_json::Value;

/// How many other tokens a server is asked to give for each.
pub const RIVALS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    text: String,
    chance: f64,
    /// The likeliest in its place, which may include it.
    rivals: Vec<(String, f64)>,
}

/// Both dialects list them in this form.
pub fn read(list: &Value) -> Vec<Token> {
    let pair = |entry: &Value| Some((entry["token"].as_str()?.to_owned(), entry["logprob"].as_f64()?.exp()));
    let token = |entry: &Value| {
        let (text, chance) = pair(entry)?;
        let rivals = entry["top_logprobs"].as_array().into_iter().flatten().filter_map(pair).collect();
        Some(Token { text, chance, rivals })
    };
    list.as_array().into_iter().flatten().filter_map(token).collect()
}

/// The share of each option, where the reply is one of them as a JSON string. The one that was
/// `chosen` has the largest, and all of it if the server gave no odds.
pub fn of_options(tokens: &[Token], options: &[&str], chosen: usize) -> Vec<f64> {
    let chance = |option: &&str| match tokens {
        [] => 0.0,
        _ => of_start(tokens, &format!("\"{option}")),
    };
    let mut chances: Vec<f64> = options.iter().map(chance).collect();
    chances[chosen] = chances.iter().copied().fold(f64::MIN_POSITIVE, f64::max) * 1.01;
    let total: f64 = chances.iter().sum();
    chances.into_iter().map(|chance| chance / total).collect()
}

/// The option up to the end of the word that tells it from the others.
pub fn telling_start<'a>(option: &'a str, options: &[&str]) -> &'a str {
    let ends = option.char_indices().filter(|(_, sign)| !sign.is_ascii_alphanumeric());
    let starts = ends.map(|(end, _)| &option[..end]).filter(|start| start.chars().count() > 1);
    let is_own = |start: &&str| options.iter().all(|other| *other == option || !other.starts_with(*start));
    starts.into_iter().find(is_own).unwrap_or(option)
}

/// The chance that the reply would start with `wanted`, as far as the tokens that were written show.
/// Where it parts from them, all that could follow counts for it.
pub fn of_start(tokens: &[Token], wanted: &str) -> f64 {
    let (mut rest, mut along, mut aside) = (wanted, 1.0, 0.0);
    for token in tokens {
        // A rival of one letter is the start of too many words to count for any.
        let fits = |text: &str| text.starts_with(rest) || (text.len() > 1 && rest.starts_with(text));
        let others = token.rivals.iter().filter(|(text, _)| *text != token.text && fits(text));
        aside += along * others.map(|(_, chance)| chance).sum::<f64>();
        along *= token.chance;
        match rest.strip_prefix(&token.text) {
            _ if token.text.starts_with(rest) => break,
            Some(more) => rest = more,
            None => return aside,
        }
    }
    aside + along
}

/// The chance of the tokens that make up these bytes of the reply.
pub fn of_part(tokens: &[Token], part: Range<usize>) -> f64 {
    let mut end = 0;
    let within = tokens.iter().filter(|token| {
        end += token.text.len();
        end > part.start && end - token.text.len() < part.end
    });
    within.map(|token| token.chance).product()
}

pub fn text(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_was_not_written_has_the_chance_of_the_token_at_which_it_parts() {
        let token = |text: &str, chance: f64| json!({"token": text, "logprob": chance.ln()});
        let mut second = token(" van", 0.5);
        second["top_logprobs"] = json!([token(" van", 0.5), token(" site", 0.25), token(" ", 0.1)]);
        let tokens = read(&json!([token("ask", 0.5), second, token("s", 1.0)]));
        let chances =
            ["ask vans", "ask site_notes", "ask rules", "ask"].map(|start| of_start(&tokens, start));
        assert_eq!(chances.map(|chance| (chance * 1000.0).round()), [250.0, 125.0, 0.0, 500.0]);
        assert_eq!((of_part(&tokens, 4..8) * 1000.0).round(), 500.0);
    }
}
