//! The figures in a text, and whether a source gave them.

use std::sync::LazyLock;

use regex::Regex;

static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| super::pattern(r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?-u:\b)|[0-9]+)(?:\.[0-9]+)?"));

const SIGNS: &str = "[$€£¥￥]";
const NAMES: &str = r"(?:dollars?|euros?|pounds?|yuan|usd|eur|gbp|cny|rmb)(?-u:\b)|[美欧日港]?元|英镑";
static CURRENCY: LazyLock<Regex> = LazyLock::new(|| super::pattern(&format!("{SIGNS}|{NAMES}|pence|cents")));
static MONEY: LazyLock<Regex> =
    LazyLock::new(|| super::pattern(&format!("{SIGNS} ?(?<after>[0-9])|(?<before>[0-9]) ?(?:{NAMES})")));

/// Each without its thousands commas.
pub fn of(text: &str) -> Vec<String> {
    FIGURE.find_iter(text).map(|found| found.as_str().replace(',', "")).collect()
}

/// Puts what `other` gives, if anything, in the place of each.
pub fn replace(text: &str, other: impl Fn(&str) -> Option<String>) -> String {
    FIGURE
        .replace_all(text, |found: &regex::Captures| {
            other(&found[0].replace(',', "")).unwrap_or(found[0].into())
        })
        .into()
}

pub fn fraction(percent: f64) -> String {
    ((percent * 1e6).round() / 1e8).to_string()
}

/// Each percentage, as written and as a fraction.
pub fn percentages(text: &str) -> Vec<[String; 2]> {
    let is_percentage = |figure: &regex::Match| {
        let after = text[figure.end()..].trim_start();
        ["%", "％", "percent", "per cent"].iter().any(|sign| after.starts_with(sign))
    };
    let both = |figure: regex::Match| Some([figure.as_str().into(), fraction(figure.as_str().parse().ok()?)]);
    FIGURE.find_iter(text).filter(is_percentage).filter_map(both).collect()
}

/// Those that are written with a currency.
pub fn prices(text: &str) -> Vec<String> {
    let is_priced = |figure: &regex::Match| {
        MONEY.find_iter(text).any(|money| money.start() < figure.end() && figure.start() < money.end())
    };
    FIGURE.find_iter(text).filter(is_priced).map(|found| found.as_str().replace(',', "")).collect()
}

/// A small model takes a thousands comma for a decimal point.
pub fn without_commas(text: &str) -> String {
    FIGURE.replace_all(text, |found: &regex::Captures| found[0].replace(',', "")).into()
}

/// With thousands commas and, if it has decimals, two of them; or more, for a small figure.
pub fn readable(figure: f64) -> String {
    let size = figure.abs();
    let decimals = match size {
        _ if size.fract() == 0.0 => 0,
        _ if size < 1.0 => 2 + (-size.log10()).ceil() as usize,
        _ => 2,
    };
    let digits = format!("{size:.decimals$}");
    let digits = if size < 1.0 && decimals > 0 { digits.trim_end_matches('0') } else { &digits };
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut written = String::from(if figure < 0.0 { "-" } else { "" });
    for (place, digit) in digits.char_indices() {
        written.extend((place > 0 && place < whole && (whole - place) % 3 == 0).then_some(','));
        written.push(digit);
    }
    written
}

/// The figures of `text` that `sources` do not give, even when rounded or as a percentage. Whole
/// numbers up to twelve are passed over: they number lists and months, and are often spelt out.
pub fn unsourced(text: &str, sources: &str) -> Vec<String> {
    let given: Vec<f64> = of(sources).iter().filter_map(|figure| figure.parse().ok()).collect();
    let is_unsourced = |figure: &String| {
        let value: f64 = figure.parse().unwrap_or_default();
        let decimals = figure.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let is_near = |other: f64| (other - value).abs() <= 0.500_001 / 10f64.powi(decimals as i32);
        (decimals > 0 || value > 12.0)
            && !given.iter().any(|one| is_near(*one) || (*one < 1.0 && is_near(one * 100.0)))
    };
    of(text).into_iter().filter(is_unsourced).collect()
}

/// As [`unsourced`], for a short answer: a small number too must be there, in digits or in words.
pub fn are_all_given(text: &str, sources: &str) -> bool {
    const WORDS: [&str; 13] = [
        "zero no 零",
        "one once 一",
        "two twice double 二 两",
        "three 三",
        "four 四",
        "five 五",
        "six 六",
        "seven 七",
        "eight 八",
        "nine 九",
        "ten 十",
        "eleven 十",
        "twelve 十",
    ];
    let (said, given) = (super::words::of(sources), of(sources));
    let is_given = |number: usize| {
        given.iter().any(|figure| figure.parse::<f64>().is_ok_and(|figure| figure as usize == number))
            || WORDS
                .get(number)
                .is_none_or(|words| words.split(' ').any(|word| said.iter().any(|one| one == word)))
    };
    let small = of(&super::periods::without(text)).into_iter().filter_map(|figure| figure.parse().ok());
    small.into_iter().all(is_given) && unsourced(text, sources).is_empty()
}

/// The text without any sentence that has an unsourced figure, and without a currency if the
/// sources name none.
pub fn faithful(text: &str, sources: &str) -> String {
    let sentences = text.split_inclusive(['\n', '。']).flat_map(|line| line.split_inclusive(". "));
    let kept: String = sentences.filter(|sentence| unsourced(sentence, sources).is_empty()).collect();
    if CURRENCY.is_match(sources) {
        kept.trim().into()
    } else {
        MONEY.replace_all(kept.trim(), "$before$after").into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_rounded_figure_has_a_source_and_a_miscopied_one_has_none() {
        let text = "1. It is 12,345.68, or 31%, and not 12,354.68.";
        assert_eq!(unsourced(text, "sum = 12345.678; share 0.31"), ["12354.68"]);
        assert_eq!([1234567.5, -950.0, 0.0314].map(readable), ["1,234,567.50", "-950", "0.0314"]);
    }

    #[test]
    fn a_currency_that_no_source_has_is_taken_off() {
        assert_eq!(
            faithful("It is $940. That is 16% more. 共 940 美元。", "sum = 940"),
            "It is 940. 共 940。"
        );
        assert_eq!(faithful("It is £940.", "Cost (GBP): 940"), "It is £940.");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn cents_survive_being_made_readable(cents in 0..10_000_000_000_000i64) {
            let figure = cents as f64 / 100.0;
            prop_assert_eq!(of(&readable(figure))[0].parse::<f64>().unwrap(), figure);
        }
    }
}
