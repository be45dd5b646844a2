//! Splits text into pieces of bounded length, at the best break that each has.

/// The pieces, joined, are the text. None has more than `characters`.
pub fn split(mut text: &str, characters: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some((limit, _)) = text.char_indices().nth(characters.max(1)) {
        let window = &text[..limit];
        let after =
            |mark: &&str| window.rfind(mark).map(|start| start + mark.len()).filter(|end| *end > limit / 2);
        let end = ["\n\n", "\n", "。", ". ", "；", "，", " "].iter().find_map(after).unwrap_or(limit);
        pieces.push(&text[..end]);
        text = &text[end..];
    }
    pieces.extend((!text.is_empty()).then_some(text));
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_sentence_is_kept_whole_where_it_can_be() {
        assert_eq!(split("第一句话在这里。第二句，很长。", 12), ["第一句话在这里。", "第二句，很长。"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nothing_is_lost_and_no_piece_is_too_long(text in "(文|a|。|\\. |\n| ){0,80}", characters in 1..20usize) {
            let pieces = split(&text, characters);
            prop_assert!(pieces.iter().all(|piece| (1..=characters).contains(&piece.chars().count())));
            prop_assert_eq!(pieces.concat(), text);
        }
    }
}
