//! The words of a passage or a query. Chinese has no spaces, so each pair of neighbouring
//! characters counts as a word, which needs no dictionary and knows every name.

use crate::mentions::words::{is_empty, is_spaceless};

/// For the index. The last character of a run also stands alone, so that any one can be found.
pub fn of_passage(text: &str) -> String {
    let mut words = String::with_capacity(text.len() * 2);
    for run in runs(text) {
        match is_spaceless(run) {
            true => run
                .char_indices()
                .for_each(|(start, _)| words.extend(run[start..].chars().take(2).chain([' ']))),
            false => words.extend([run, " "]),
        }
    }
    words
}

/// A full-text query for any of the words, or nothing if the text has none.
pub fn query(text: &str) -> Option<String> {
    let mut terms: Vec<String> = Vec::new();
    for run in runs(text) {
        let characters: Vec<char> = run.chars().collect();
        match (is_spaceless(run), &characters[..]) {
            (true, [only]) => terms.push(format!("\"{only}\"*")),
            (true, _) => {
                terms.extend(characters.windows(2).map(|pair| format!("\"{}{}\"", pair[0], pair[1])))
            }
            (false, _) if is_empty(&run.to_lowercase()) => {}
            (false, _) => terms.push(format!("\"{run}\"")),
        }
    }
    terms.truncate(64);
    (!terms.is_empty()).then(|| terms.join(" OR "))
}

/// Runs of letters and digits, parted also where the script changes.
fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let end = rest
                .find(|character: char| (character >= '\u{2e80}') != is_spaceless(rest))
                .unwrap_or(rest.len());
            let run;
            (run, rest) = rest.split_at(end);
            Some(run).filter(|run| !run.is_empty())
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn scripts_are_parted_and_signs_are_no_syntax() {
        assert_eq!(of_passage("Q3合同额：NEAR"), "Q3 合同 同额 额 NEAR ");
        assert_eq!(query("the \"Q3\" 合同额* 税").unwrap(), r#""Q3" OR "合同" OR "同额" OR "税"*"#);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_stretch_of_chinese_finds_its_passage(before in "[合同金a，]{0,5}", wanted in "[合同金额]{1,4}", after in "[合同额1。]{0,5}") {
            let words = of_passage(&format!("{before}{wanted}{after}"));
            for term in query(&wanted).unwrap().split(" OR ") {
                let bare = term.trim_matches(['"', '*']);
                prop_assert!(words.split(' ').any(|word| word == bare || (term.ends_with('*') && word.starts_with(bare))));
            }
        }
    }
}
