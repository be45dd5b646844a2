//! Days, months, quarters and years, as they are written in English and Chinese. A small model
//! spends many tokens on dates and gets them wrong, so it is never asked for one.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::{Captures, Regex};

use super::pattern;

const MONTHS: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|\
    sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const NUMERAL: &str = "[0-9]{1,2}|[一二三四五六七八九十]{1,3}";
const YEAR: &str = "(?:19|20)[0-9]{2}";

static PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    let english = format!(
        r"(?:(?<day>[0-9]{{1,2}})(?:st|nd|rd|th)? (?:of )?)?(?<month>{MONTHS})(?: (?<day_after>[0-9]{{1,2}})(?:st|nd|rd|th)?\b)?|(?<part>[qh])(?<nth>[1-4])|(?<ordinal>first|second|third|fourth|1st|2nd|3rd|4th) (?<of>quarter|half)"
    );
    let chinese = format!(
        r"(?:(?<from>{NUMERAL}) ?[-~到至] ?)?(?<yue>{NUMERAL}) ?月份?(?:(?<ri>{NUMERAL})[日号])?|第?(?<ji>[1-4一二三四])季度|(?<ban>[上下])半年"
    );
    let source = format!(
        r"(?<iso>{YEAR}[-/.][0-9]{{1,2}}(?:[-/.][0-9]{{1,2}})?)\b|(?:(?<year_before>{YEAR})[ 年-]?|(?<nian>[今去])年)?(?:\b(?:{english})\b(?:,? (?:of )?(?<year_after>{YEAR})\b)?|{chinese})|\b(?<year>{YEAR})\b|\b(?<which>this|last) (?<unit>week|month|quarter|year)\b|(?<near>[本这上今去])个?(?<danwei>周|月|季度|年)|(?<recent>\btoday\b|\byesterday\b|今天|昨天)"
    );
    pattern(&source.replace(r"\b", r"(?-u:\b)"))
});
static UP_TO: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ ?(?:to|until|till|til|through|thru|[-–~到至]) ?(?:the )?(?:end of )?$"));
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:(?<before>before)|(?<after>after)|(?<since>since)|(?<until>until|up to|by the end of|截[至止]到?)|(?<between>between)) ?(?:the )?$",
    )
});
/// Two months that are run together, as in 三四月份.
static NEIGHBOURS: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?<one>[一二三四五六七八])、?(?<other>[二三四五六七八九])(?:两个)?月"));
/// What follows the verb, and not the month.
static AFTER_MAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ (?:i|we|you|he|she|they|be|have|not|need|claim|take)(?-u:\b)"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub first: Date,
    pub last: Date,
}

/// `year_of` gives the year for a month that is written without one.
pub fn of(text: &str, today: Date, year_of: impl Fn(Option<i8>) -> i16) -> Vec<Period> {
    let text = &*NEIGHBOURS.replace_all(text, "${one}到${other}月");
    let found: Vec<Captures> = PERIOD.captures_iter(text).collect();
    let stated = found.iter().find_map(stated_year);
    let (mut periods, mut done, mut is_between) = (Vec::<Period>::new(), 0, false);
    for found in &found {
        let whole = found.get_match();
        let (before, after) = (&text[done..whole.start()], &text[whole.end()..]);
        let is_verb = whole.as_str().eq_ignore_ascii_case("may") && AFTER_MAY.is_match(after);
        // A bare number is a year only where one would stand, and not as an amount.
        let is_amount = found.name("year").is_some()
            && !after.starts_with('年')
            && !["in", "for", "during", "of", "since", "before", "after", "the", "and", "to"]
                .contains(&&*before.trim_end().rsplit(' ').next().unwrap_or_default().to_lowercase());
        let year_of = |month| stated.unwrap_or_else(|| year_of(month));
        let Some(mut period) = read(found, today, year_of).filter(|_| !is_verb && !is_amount) else {
            continue;
        };
        let lead = LEAD.captures(before);
        let is_led = |name: &str, signs: &[&str]| {
            lead.as_ref().is_some_and(|lead| lead.name(name).is_some())
                || signs.iter().any(|sign| after.trim_start_matches(['年', '底']).starts_with(sign))
        };
        let is_second_end = UP_TO.is_match(before) || (is_between && before.trim() == "and");
        (done, is_between) = (whole.end(), is_led("between", &[]));
        match periods.last_mut() {
            Some(start) if is_second_end => {
                start.last = period.last;
                if start.first > start.last {
                    start.first = start.first.saturating_sub(1.year());
                }
                continue;
            }
            _ if is_led("until", &[]) || after.starts_with("底前") => period.first = Date::MIN,
            _ if is_led("before", &["之前", "以前"]) => {
                (period.first, period.last) = (Date::MIN, period.first.saturating_sub(1.day()));
            }
            _ if is_led("after", &["之后", "以后"]) => {
                (period.first, period.last) = (period.last.saturating_add(1.day()), Date::MAX);
            }
            _ if is_led("since", &["以来", "起", " onward"]) => period.last = Date::MAX,
            _ => {}
        }
        periods.push(period);
    }
    // In "June of this year", the year only places the month.
    let holds =
        |wide: &Period, other: &Period| wide != other && wide.first <= other.first && other.last <= wide.last;
    let narrow = periods.iter().filter(|wide| !periods.iter().any(|other| holds(wide, other)));
    let mut narrow: Vec<Period> = narrow.copied().collect();
    narrow.dedup();
    narrow
}

/// The text without whatever could be a period.
pub fn without(text: &str) -> String {
    PERIOD.replace_all(text, "").into()
}

/// Puts `other` in the place of an ISO day or month, but not of the start of a longer date.
pub fn replace(text: &str, date: &str, other: &str) -> String {
    static ISO: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]{4}(?:-[0-9]{2}){1,2}"));
    ISO.replace_all(
        text,
        |found: &Captures| if found[0] == *date { other.to_owned() } else { found[0].into() },
    )
    .into()
}

/// As [`without`], and without the words that lead up to a period or join two.
pub fn without_phrases(text: &str) -> String {
    static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
        let lead = "in|for|from|during|over|between|since|until|before|after|of|dated";
        let link = "to|until|till|through|thru|and|or|[-–~到至和、]";
        pattern(&format!(r"(?:(?-u:\b)(?:{lead}) (?:the )?|[在从])?\x00(?: ?(?:{link})? ?\x00)*"))
    });
    let text = NEIGHBOURS.replace_all(text, "\0");
    PHRASE.replace_all(&PERIOD.replace_all(&text, "\0"), "").replace("  ", " ")
}

fn stated_year(found: &Captures) -> Option<i16> {
    found.name("year_before").or(found.name("year_after"))?.as_str().parse().ok()
}

fn read(found: &Captures, today: Date, year_of: impl Fn(Option<i8>) -> i16) -> Option<Period> {
    let part = |name: &str| found.name(name).map(|part| part.as_str().to_lowercase());
    let number = |name: &str| numeral(&part(name)?);
    if let Some(iso) = part("iso") {
        let mut parts = iso.split(['-', '/', '.']);
        let (year, month) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        return stretch(year, month, parts.next().and_then(numeral), 1);
    }
    if let Some(year) = part("year") {
        return stretch(year.parse().ok()?, 1, None, 12);
    }
    if let Some(recent) = part("recent") {
        let day = today.saturating_sub(i32::from(["yesterday", "昨天"].contains(&&*recent)).days());
        return Some(Period { first: day, last: day });
    }
    if let Some(unit) = part("unit").or(part("danwei")) {
        let is_last = ["last", "上", "去"].contains(&&*part("which").or(part("near"))?);
        return relative(&unit, is_last, today, year_of(None));
    }
    let ordinal = part("ordinal").and_then(|word| {
        ["fi 1s", "se 2n", "th 3r", "fo 4t"].iter().zip(1..).find(|(starts, _)| starts.contains(&word[..2]))
    });
    let nth = number("nth").or(number("ji")).or(ordinal.map(|(_, nth)| nth));
    let is_half = part("part").or(part("of")).is_some_and(|kind| kind.starts_with('h'));
    let named =
        part("month").and_then(|name| MONTHS.split('|').zip(1..).find(|(one, _)| one[..3] == name[..3]));
    let (month, months) = match (named.map(|(_, month)| month).or(number("yue")), nth) {
        (Some(month), _) => number("from").map_or((month, 1), |from| (from, month - from + 1)),
        (None, Some(nth)) if is_half => (nth * 6 - 5, 6),
        (None, Some(nth)) => (nth * 3 - 2, 3),
        (None, None) => (if part("ban")? == "上" { 1 } else { 7 }, 6),
    };
    let year = stated_year(found).or(part("nian").filter(|nian| nian == "去").map(|_| today.year() - 1));
    let day = number("day").or(number("day_after")).or(number("ri"));
    stretch(year.unwrap_or_else(|| year_of(Some(month))), month, day, months)
}

fn relative(unit: &str, is_last: bool, today: Date, this_year: i16) -> Option<Period> {
    let months: i8 = match unit {
        "week" | "周" => {
            let days = today.weekday().to_monday_zero_offset() + 7 * i8::from(is_last);
            let first = today.saturating_sub(days.days());
            return Some(Period { first, last: first.saturating_add(6.days()) });
        }
        "year" | "年" if !is_last => return stretch(this_year, 1, None, 12),
        "year" | "年" => 12,
        "quarter" | "季度" => 3,
        _ => 1,
    };
    let within = today.first_of_month().saturating_sub((months * i8::from(is_last)).months());
    stretch(within.year(), within.month() - (within.month() - 1) % months, None, months)
}

fn stretch(year: i16, month: i8, day: Option<i8>, months: i8) -> Option<Period> {
    let first = Date::new(year, month, day.unwrap_or(1)).ok().filter(|_| months > 0)?;
    let last =
        if day.is_some() { first } else { first.saturating_add((months - 1).months()).last_of_month() };
    Some(Period { first, last })
}

fn numeral(written: &str) -> Option<i8> {
    let digit = |sign: &str| {
        "一二三四五六七八九".find(sign).map(|place| place as i8 / 3 + 1).filter(|_| sign.len() == 3)
    };
    match written.split_once('十') {
        Some((tens, ones)) => Some(digit(tens).unwrap_or(1) * 10 + digit(ones).unwrap_or(0)),
        None => written.parse().ok().or_else(|| digit(written)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> String {
        let periods = of(text, Date::constant(2031, 3, 12), |_| 2030);
        let shown =
            |day: Date| if day == Date::MIN || day == Date::MAX { String::new() } else { day.to_string() };
        periods
            .iter()
            .map(|one| format!("{}..{}", shown(one.first), shown(one.last)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn periods_are_read_in_both_languages() {
        for (text, periods) in [
            ("fuel in feb", "2030-02-01..2030-02-28"),
            ("June this year", "2030-06-01..2030-06-30"),
            ("Q2 2028 or q4", "2028-04-01..2028-06-30 2028-10-01..2028-12-31"),
            ("between 3rd of May and June 9", "2030-05-03..2030-06-09"),
            ("from nov to feb", "2029-11-01..2030-02-28"),
            ("the second half", "2030-07-01..2030-12-31"),
            ("before 2029", "..2028-12-31"),
            ("since 2030-04-02", "2030-04-02.."),
            ("last month", "2031-02-01..2031-02-28"),
            ("本周", "2031-03-10..2031-03-16"),
            ("上季度", "2030-10-01..2030-12-31"),
            ("2029年第二季度的油费", "2029-04-01..2029-06-30"),
            ("三四两个月", "2030-03-01..2030-04-30"),
            ("oct thru dec", "2030-10-01..2030-12-31"),
            ("4到6月", "2030-04-01..2030-06-30"),
            ("十一月二十号以后", "2030-11-21.."),
            ("看看Q1的", "2030-01-01..2030-03-31"),
            ("may I see vans over 2000 miles, to 2 decimals", ""),
            ("试用期3个月", ""),
        ] {
            assert_eq!(read(text), periods, "{text}");
        }
    }

    #[test]
    fn a_period_goes_with_the_words_around_it() {
        assert_eq!(without_phrases("fuel from 3 May to June 9 by van"), "fuel by van");
        assert_eq!(without_phrases("在三四两个月加了多少油"), "加了多少油");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_breaks_the_reader(text in "([0-9]{1,2}|2030|may|q|h|[ 月年到十一号-]|to|before|last |week){0,9}") {
            read(&text);
        }
    }
}
