//! Estimates token counts without a tokenizer. The estimate leans high; the server has the last word.

/// Twelfths of a token. Digits cost one each because Qwen and others split numbers that way.
fn weight(character: char) -> usize {
    match character {
        'a'..='z' | ' ' => 3,
        'A'..='Z' => 6,
        '0'..='9' => 12,
        _ if character.is_ascii() => 8,
        _ if character.len_utf8() == 2 => 8,
        _ if character.len_utf8() == 3 => 14,
        _ => 36,
    }
}

pub fn estimate(text: &str) -> usize {
    text.chars().map(weight).sum::<usize>().div_ceil(12)
}

/// The longest start of `text` that fits in `tokens`.
pub fn prefix(text: &str, tokens: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, character)| {
        used += weight(*character);
        used > tokens.saturating_mul(12)
    });
    over.map_or(text, |(end, _)| &text[..end])
}

/// The text in pieces of about `room` tokens. A blank text is one empty piece.
pub fn pieces(text: &str, room: usize) -> Vec<&str> {
    let characters = text.chars().count() * room / estimate(text).max(1);
    if text.trim().is_empty() {
        vec![""]
    } else {
        deskhand_documents::passage::split(text, characters.max(200))
    }
}

/// The lines that fit, and at least one.
pub fn whole_lines(text: &str, room: usize) -> &str {
    let fitting = prefix(text, room);
    if fitting.len() == text.len() {
        return text;
    }
    fitting.rfind('\n').or_else(|| text.find('\n')).map_or(text, |end| &text[..=end])
}

/// Cuts a tool's result to `tokens`, telling the model so. Gives nothing when it fits as it is.
pub fn shorten(result: &str, tokens: usize) -> Option<String> {
    const NOTE: &str = "\n[Cut here: the rest was too long to show.]";
    let fits = prefix(result, tokens).len() == result.len();
    (!fits).then(|| prefix(result, tokens.saturating_sub(estimate(NOTE))).to_owned() + NOTE)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn chinese_counts_at_least_a_token_a_character() {
        assert!(estimate(&"合同".repeat(500)) >= 1000);
        assert!(estimate(&"word ".repeat(500)) < 700);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_prefix_fits_and_could_not_be_longer(text in "\\PC{0,60}", tokens in 0..60usize) {
            let start = prefix(&text, tokens);
            prop_assert!(estimate(start) <= tokens);
            if let Some(next) = text[start.len()..].chars().next() {
                let longer = format!("{start}{next}");
                prop_assert!(estimate(&longer) > tokens);
            }
        }
    }
}
