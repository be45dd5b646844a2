//! Figures as people type them: `¥1,234.50`, `(200)`, `15%`, `1.5万`, `1.234,50 €`.

use std::borrow::Cow;

const CURRENCIES: [(&str, &str); 16] = [
    ("US$", "$"),
    ("HK$", "HK$"),
    ("RMB", "¥"),
    ("CNY", "¥"),
    ("USD", "$"),
    ("EUR", "€"),
    ("GBP", "£"),
    ("HKD", "HK$"),
    ("CHF", "CHF"),
    ("¥", "¥"),
    ("￥", "¥"),
    ("美元", "$"),
    ("元", "¥"),
    ("$", "$"),
    ("€", "€"),
    ("£", "£"),
];

/// Which sign starts the decimals.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(PartialEq, Debug, Default)]
pub struct Figure {
    pub value: f64,
    /// Set when the text itself shows which sign that is. `1,234` does not.
    pub shows: Option<Decimal>,
    /// The currency, or `%`.
    pub unit: Option<&'static str>,
    /// It was written with 万 or 亿, which the value includes.
    pub is_scaled: bool,
}

/// An ID, with a leading zero or more digits than a number can hold, is no figure. `usual` settles
/// what the text leaves open.
pub fn parse(text: &str, usual: Decimal) -> Option<Figure> {
    if !text.chars().take(8).any(char::is_numeric) {
        return None;
    }
    let narrow: Cow<str> = if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() };
    let (mut rest, mut figure, mut exponent, mut signs) =
        (narrow.trim_start_matches('\''), Figure::default(), 0, 0);
    // Signs, brackets and units come in any order around the digits.
    while !(rest.starts_with(|sign: char| sign.is_ascii_digit() || sign == '.')
        && rest.ends_with(|sign: char| sign.is_ascii_digit()))
    {
        let strip = |affix: &str| rest.strip_prefix(affix).or_else(|| rest.strip_suffix(affix));
        rest = if let Some(inner) = strip("-").or_else(|| rest.strip_prefix('(')?.strip_suffix(')')) {
            signs += 1;
            inner
        } else if let Some(inner) = rest.strip_suffix('%').filter(|_| figure.unit.is_none()) {
            (figure.unit, exponent) = (Some("%"), exponent - 2);
            inner
        } else if let Some((inner, power)) =
            [("万", 4), ("亿", 8)].iter().find_map(|(word, power)| Some((rest.strip_suffix(word)?, power)))
        {
            (figure.is_scaled, exponent) = (true, exponent + power);
            inner
        } else if let Some(inner) = rest.strip_prefix('+') {
            inner
        } else {
            let (inner, unit) =
                CURRENCIES.iter().find_map(|(written, unit)| Some((strip(written)?, *unit)))?;
            figure.unit = Some(unit);
            inner
        }
        .trim();
    }
    let (digits, shows) = plain_digits(rest, usual).filter(|_| signs <= 1)?;
    let size: f64 =
        if exponent == 0 { digits.parse().ok()? } else { format!("{digits}e{exponent}").parse().ok()? };
    size.is_finite().then_some(Figure { value: if signs == 1 { -size } else { size }, shows, ..figure })
}

impl Figure {
    /// The value in a column's unit: in a column of 万元, both 50万 and 50 are 50.
    pub fn value_in(&self, unit: Option<&str>) -> f64 {
        match unit.filter(|_| self.is_scaled).and_then(|unit| unit.chars().next()) {
            Some('万') => self.value / 1e4,
            Some('亿') => self.value / 1e8,
            _ => self.value,
        }
    }
}

fn narrow(sign: char) -> char {
    match sign {
        '！'..='～' => char::from_u32(u32::from(sign) - 0xfee0).unwrap_or(sign),
        '−' | '–' => '-',
        '’' => '\'',
        _ if sign.is_whitespace() => ' ',
        _ => sign,
    }
}

/// The digits without grouping, and with a point.
fn plain_digits(text: &str, usual: Decimal) -> Option<(Cow<'_, str>, Option<Decimal>)> {
    let is_digits = |part: &str| part.bytes().all(|sign| sign.is_ascii_digit());
    if is_digits(text) {
        return (text.len() <= 15 && (text.len() == 1 || !text.starts_with('0')))
            .then_some((text.into(), None));
    }
    // Without its sign, 12E345 is far more often a part number.
    if text.contains(['e', 'E']) {
        return text.contains(['+', '-']).then(|| (text.replace(',', ".").into(), None));
    }
    let read = |point: char, group: char| {
        let (whole, fraction) = text.split_once(point).unwrap_or((text, "0"));
        let mut groups = whole.split([group, ' ', '\'']);
        let first = groups
            .next()
            .filter(|first| is_digits(first) && (first.len() <= 1 || !first.starts_with('0')))?;
        let may_group = (1..=3).contains(&first.len()) && first != "0";
        (is_digits(fraction) && groups.all(|group| may_group && group.len() == 3 && is_digits(group))).then(
            || {
                if point == '.' && first.len() == whole.len() {
                    text.into()
                } else {
                    Cow::from(format!("{}.{fraction}", whole.replace([group, ' ', '\''], "")))
                }
            },
        )
    };
    match (read('.', ','), read(',', '.')) {
        (Some(point), Some(comma)) => Some((if usual == Decimal::Point { point } else { comma }, None)),
        (Some(point), None) => Some((point, Some(Decimal::Point))),
        (None, Some(comma)) => Some((comma, Some(Decimal::Comma))),
        (None, None) => None,
    }
}

/// What people write in a cell that has no value.
pub fn is_placeholder(text: &str) -> bool {
    let bare = text.trim_matches(['-', '–', '—', '/', ' ', '¥', '$']);
    bare.is_empty()
        || ["n/a", "na", "null", "none", "nan", "无", "\\n"]
            .iter()
            .any(|word| bare.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn figures_are_read_as_meant_and_ids_are_not_figures() {
        for (text, value) in [
            ("¥1,234.50", 1234.5),
            ("(200)", -200.0),
            ("-$1,200", -1200.0),
            ("¥ (3.10)", -3.1),
            ("200-", -200.0),
            ("7.1%", 0.071),
            ("1.1万元", 11_000.0),
            ("１，２００．５", 1200.5),
            ("1.234,50 €", 1234.5),
            ("1 234,5", 1234.5),
            ("1'234.50", 1234.5),
            ("0,125", 0.125),
            (".5", 0.5),
            ("1.5E+3", 1500.0),
            ("'42", 42.0),
            ("USD 9", 9.0),
        ] {
            assert_eq!(parse(text, Decimal::Point).map(|figure| figure.value), Some(value), "{text}");
        }
        for text in [
            "007",
            "110101199003071234",
            "2026-03",
            "12E345",
            "1.2.3",
            "1,23,4",
            "--5",
            "A1",
            "138 0013 8000",
            "5 kg",
        ] {
            assert_eq!(parse(text, Decimal::Point), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_spelling_of_an_amount_gives_its_cents(thousands in 1..1000u32, units in 0..1000u32, cents in 0..100u32, style in 0..4usize) {
            let (group, point) = [(",", "."), (".", ","), (" ", ","), ("", ".")][style];
            let wanted: f64 = format!("-{thousands}{units:03}.{cents:02}").parse().unwrap();
            for usual in [Decimal::Point, Decimal::Comma] {
                prop_assert_eq!(parse(&format!("(€{thousands}{group}{units:03}{point}{cents:02})"), usual).unwrap().value, wanted);
            }
        }

        #[test]
        fn any_text_gives_a_finite_figure_or_none(text in "[-+(),.%'eE0-9万元¥ ]{0,9}") {
            prop_assert!(parse(&text, Decimal::Point).is_none_or(|figure| figure.value.is_finite()));
        }
    }
}
