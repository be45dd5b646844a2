//! Finds what a formula refers to, and rewrites those references. It never evaluates anything.

use std::ops::Range;

use super::address::Area;

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    /// `sheet` is absent for the formula's own sheet, and reads `Jan:Mar` for a run of sheets.
    Area {
        sheet: Option<String>,
        area: Area,
        span: Range<usize>,
    },
    /// A defined name or a table, with any selection such as `[[#This Row],[Price]]`.
    Name {
        name: &'a str,
        selection: &'a str,
    },
    Function(&'a str),
    /// A range whose ends are computed, as in `A1:INDEX(…)`.
    ComputedRange,
}

pub fn tokens(formula: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at, mut sheet_start) = (Vec::new(), 0, None);
    let mut sheet: Option<String> = None;
    while let Some(first) = formula[at..].chars().next() {
        let rest = &formula[at..];
        let word = &rest[..word_length(rest)];
        let pair = match rest[word.len()..].strip_prefix(':') {
            Some(second) if !word.is_empty() => &rest[..word.len() + 1 + word_length(second)],
            _ => word,
        };
        let follows = |text: &str, marks: &[char]| rest[text.len()..].starts_with(marks);
        let area =
            |text| Area::parse(text).filter(|_| !follows(text, &['(', '!', '['])).map(|area| (text, area));
        let (prefix, start) = (sheet.take(), sheet_start.take().unwrap_or(at));
        at += if first == '"' || first == '\'' {
            let quoted = &rest[..quoted_length(rest, first)];
            let names_sheet = first == '\'' && follows(quoted, &['!']);
            sheet = names_sheet.then(|| quoted[1..quoted.len() - 1].replace("''", "'"));
            quoted.len() + usize::from(names_sheet)
        } else if let Some((text, area)) = area(pair).or_else(|| area(word)) {
            tokens.push(Token::Area { sheet: prefix, area, span: at..at + text.len() });
            text.len()
        } else if !word.is_empty() && follows(pair, &['!']) {
            sheet = Some(formula[start..at + pair.len()].into());
            pair.len() + 1
        } else if !word.is_empty() && follows(word, &['(']) {
            tokens.push(Token::Function(word));
            word.len()
        } else if !word.is_empty() || first == '[' {
            let after = &rest[word.len()..];
            let selection = &after[..bracket_length(after)];
            if word.is_empty() && word_length(&after[selection.len()..]) > 0 {
                // `[1]Sheet1!A1` is in another workbook, so the brackets belong to the sheet's name.
                sheet_start = Some(at);
            } else if !first.is_ascii_digit() {
                tokens.push(Token::Name { name: word, selection });
            }
            word.len() + selection.len()
        } else {
            if first == ':' {
                tokens.push(Token::ComputedRange);
            }
            first.len_utf8()
        };
    }
    tokens
}

/// Passes each reference through `change`, along with the sheet that it names.
pub fn rewrite(formula: &str, mut change: impl FnMut(Option<&str>, Area) -> Area) -> String {
    let (mut written, mut done) = (String::new(), 0);
    for token in tokens(formula) {
        let Token::Area { sheet, area, span } = token else { continue };
        let changed = change(sheet.as_deref(), area);
        if changed != area {
            written += &format!("{}{changed}", &formula[done..span.start]);
            done = span.end;
        }
    }
    written + &formula[done..]
}

/// The formula as it reads when copied from one `(row, column)` to another.
pub fn copied(formula: &str, from: (u32, u32), to: (u32, u32)) -> String {
    let step = |from: u32, to: u32| i64::from(to) - i64::from(from);
    rewrite(formula, |_, area| area.copied(step(from.0, to.0), step(from.1, to.1)))
}

/// Excel ignores case in the names of sheets, tables and ranges.
pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"_.$\\?".contains(c))
        .unwrap_or(text.len())
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut open = false;
    let end = text.find(|c| {
        open ^= c == quote;
        !open && c != quote
    });
    end.unwrap_or(text.len())
}

/// The length of the nested brackets that `text` starts with, in which `'` escapes a character.
fn bracket_length(text: &str) -> usize {
    let (mut depth, mut escaped) = (0, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if depth == 0 && (at > 0 || c != '[') => return at,
            _ if escaped => escaped = false,
            '\'' => escaped = true,
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn copying_moves_references_and_nothing_that_looks_like_one() {
        for (before, after) in [
            ("B2*$C$1+SUM(C$2:c2)", "C3*$C$1+SUM(D$2:D3)"),
            (r#"LOG10(A1)&"A1 ""B2"""&1E5"#, r#"LOG10(B2)&"A1 ""B2"""&1E5"#),
            ("'Q1 A1''s'!A1+销售!A:B+Jan:Mar!2:3", "'Q1 A1''s'!B2+销售!B:C+Jan:Mar!3:4"),
            (
                "Sales[[#This Row],[Q1]]+tax_A1+A1:INDEX(B:B,3)",
                "Sales[[#This Row],[Q1]]+tax_A1+B2:INDEX(C:C,3)",
            ),
        ] {
            assert_eq!(copied(before, (1, 1), (2, 2)), after);
        }
    }

    #[test]
    fn a_sheet_in_another_workbook_keeps_its_brackets() {
        let mut sheets = Vec::new();
        rewrite("[1]Data!A1+Data!A1+A1", |sheet, area| {
            sheets.push(sheet.unwrap_or("own").to_owned());
            area
        });
        assert_eq!(sheets, ["[1]Data", "Data", "own"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_survives_a_copy_there_and_back(formula in r#"([AB1$:!'"(\[\]表+]|A1|\$B2){0,14}"#) {
            let there = copied(&formula, (1, 1), (4, 2));
            prop_assert_eq!(copied(&there, (4, 2), (1, 1)), formula);
        }

        #[test]
        fn an_address_reads_back_as_written(row in 1..=1u32 << 20, column in 1..=1u32 << 14) {
            let area = Area::range(1..=row, 1..=column);
            prop_assert_eq!(Area::parse(&area.to_string()), Some(area));
        }
    }
}
