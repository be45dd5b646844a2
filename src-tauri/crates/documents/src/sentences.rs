//! A document as sentences, each exactly as it stands in the text.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::passage;
use crate::read::{Part, Position};

const LONGEST_CHARACTERS: usize = 600;

static MARK: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"^\s*(?:(?:[-*•·>]|#+)\s+)*"));
static SHORTENED: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(r"(?:(?:^|[\s(])(?:e\.g|i\.e|no|mrs?|ms|dr|vs|fig|approx|incl|ltd|co)|^\S*\d|^\w)\.$")
});

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// A row of a table counts as one. One that runs over a page's end is joined with a space.
    pub text: String,
    /// The part that it starts in.
    pub part: usize,
}

/// Headings, and the lines that head or foot most pages, are left out.
pub fn of(parts: &[Part]) -> Vec<Sentence> {
    gather(parts, false)
}

/// Nothing is left out, since a name or a number may be in a title or a letterhead alone.
pub fn with_headings(parts: &[Part]) -> Vec<Sentence> {
    gather(parts, true)
}

fn gather(parts: &[Part], keeps_all: bool) -> Vec<Sentence> {
    let pattern = |line: &str| line.replace(|sign: char| sign.is_ascii_digit(), "");
    let mut at_edges: HashMap<String, usize> = HashMap::new();
    for part in parts.iter().filter(|part| matches!(part.position, Position::Page(_))) {
        let lines: Vec<&str> = part.text.lines().filter(|line| !line.trim().is_empty()).collect();
        let edges = lines.iter().enumerate().filter(|(place, _)| *place < 2 || place + 2 >= lines.len());
        edges.for_each(|(_, line)| *at_edges.entry(pattern(line)).or_default() += 1);
    }
    let is_running = |line: &str| {
        !ends(line) && at_edges.get(&pattern(line)).is_some_and(|count| *count >= 3.max(parts.len() / 2))
    };

    let (mut all, mut is_open) = (Vec::<Sentence>::new(), false);
    for (part, line) in
        parts.iter().enumerate().flat_map(|(place, part)| part.text.lines().map(move |line| (place, line)))
    {
        let is_frame = line.starts_with('#') || is_running(line) || !line.contains(char::is_alphabetic);
        if is_frame && !(keeps_all && line.contains(char::is_alphanumeric)) {
            is_open &= !line.starts_with('#') || is_running(line);
            continue;
        }
        let words = &line[MARK.find(line).map_or(0, |mark| mark.end())..];
        let mut pieces = split(words).into_iter();
        let goes_on = words.len() == line.trim_start().len() && words.starts_with(char::is_lowercase);
        if let Some(last) =
            all.last_mut().filter(|last| is_open && goes_on && last.text.len() < LONGEST_CHARACTERS)
        {
            last.text.extend([" ", pieces.next().unwrap_or_default()]);
        }
        all.extend(pieces.map(|text| Sentence { text: text.into(), part }));
        is_open = !ends(line) && !line.trim_end().ends_with([':', '：', ';', '；', '|']);
    }
    all
}

fn ends(line: &str) -> bool {
    line.trim_end().ends_with(['.', '!', '?', '。', '！', '？'])
}

fn split(line: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (place, sign) in line.char_indices().filter(|_| !line.starts_with('|')) {
        let end = place + sign.len_utf8();
        let rest = &line[end..];
        let is_end = match sign {
            '。' | '！' | '？' => !rest.starts_with(['”', '）']),
            '.' | '!' | '?' => {
                rest.starts_with(' ')
                    && !rest.trim_start().starts_with(char::is_lowercase)
                    && !SHORTENED.is_match(line[start..end].trim())
            }
            _ => false,
        };
        if is_end {
            sentences.push(&line[start..end]);
            start = end;
        }
    }
    sentences.push(&line[start..]);
    let bounded = sentences.into_iter().flat_map(|sentence| passage::split(sentence, LONGEST_CHARACTERS));
    bounded.map(str::trim).filter(|sentence| !sentence.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbering_abbreviations_and_page_ends_break_no_sentence() {
        let texts = [
            "3.1. Keep it, e.g. In May. It costs 2.50. Gates must",
            "lock at night.\n- 门要锁。灯要关。",
            "# End",
        ];
        let page = |(text, number)| Part {
            position: Position::Page(number),
            text: format!("Site rules\n{text}\nPage {number}"),
        };
        let found = of(&texts.into_iter().zip(1..).map(page).collect::<Vec<_>>());
        assert_eq!(
            found.iter().map(|one| (one.part, &*one.text)).collect::<Vec<_>>(),
            [
                (0, "3.1. Keep it, e.g. In May."),
                (0, "It costs 2.50."),
                (0, "Gates must lock at night."),
                (1, "门要锁。"),
                (1, "灯要关。")
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_letter_is_lost_or_added(text in "(文|a|B|1|。|\\. |\n|- |\\|| ){0,60}") {
            let letters = |text: &str| text.replace(|sign: char| !sign.is_alphabetic(), "");
            let found = of(&[Part { position: Position::Whole, text: text.clone() }]);
            prop_assert_eq!(letters(&found.iter().map(|one| &*one.text).collect::<String>()), letters(&text));
        }
    }
}
