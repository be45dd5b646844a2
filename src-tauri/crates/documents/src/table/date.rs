//! Dates as people type them, turned into ISO text, which sorts and compares rightly.

use jiff::Timestamp;
use jiff::civil::{Date, Time, date};
use jiff::tz::TimeZone;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(PartialEq, Debug)]
pub enum Reading {
    /// With the order that the spelling shows, if it starts with a day or a month in digits.
    Sure(String, Option<Order>),
    /// Such as 03/04/2026.
    Either { day_first: String, month_first: String },
}

pub fn parse(text: &str) -> Option<Reading> {
    if text.len() > 48 || !text.contains(|sign: char| sign.is_ascii_digit()) {
        return None;
    }
    if let Ok(instant) = text.parse() {
        return Some(Reading::Sure(local(instant), None));
    }
    let (day_part, time) = split_time(text)?;
    let iso = |year: i16, month: i16, day: i16| {
        let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?)
            .ok()
            .filter(|_| (1900..2200).contains(&year))?;
        Some(
            time.filter(|time| *time != Time::midnight())
                .map_or_else(|| date.to_string(), |time| format!("{date} {time}")),
        )
    };
    let (mut numbers, mut named_month) = (Vec::new(), None);
    for word in
        day_part.split(['-', '/', '.', ' ', ',', '年', '月', '日', '号']).filter(|word| !word.is_empty())
    {
        let digits =
            ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
        match digits.parse::<i16>() {
            Ok(number) => numbers.push((number, digits.len())),
            Err(_) if is_weekday(word) => {}
            Err(_) => named_month = Some(month_named(word).filter(|_| named_month.is_none())?),
        }
    }
    let year = |(year, digits): (i16, usize)| {
        if digits != 2 {
            year
        } else if year < 70 {
            2000 + year
        } else {
            1900 + year
        }
    };
    let sure = |iso: Option<String>| iso.map(|iso| Reading::Sure(iso, None));
    match (&numbers[..], named_month) {
        (&[(year, 4), (day, _)], Some(month)) => sure(iso(year, month, day)),
        (&[(day, _), last], Some(month)) => sure(iso(year(last), month, day)),
        (&[first, (month, _), (day, _)], None) if first.1 == 4 || day_part.contains('年') => {
            sure(iso(year(first), month, day))
        }
        // With a short year, only slashes make it a date: 1.2.10 is as likely a version.
        (&[(first, _), (second, _), last], None) if last.1 == 4 || day_part.contains('/') => {
            match (iso(year(last), second, first), iso(year(last), first, second)) {
                (Some(one), Some(other)) if one == other => sure(Some(one)),
                // Nobody puts the month first and parts it with points.
                (Some(day_first), Some(_)) if day_part.contains('.') => sure(Some(day_first)),
                (Some(day_first), Some(month_first)) => Some(Reading::Either { day_first, month_first }),
                (Some(iso), None) => Some(Reading::Sure(iso, Some(Order::DayFirst))),
                (None, iso) => iso.map(|iso| Reading::Sure(iso, Some(Order::MonthFirst))),
            }
        }
        _ => None,
    }
}

/// A date or a time however it is kept, seconds or milliseconds since 1970 included, as ISO text in this
/// PC's time. The error is for one that could be two dates.
pub fn moment(text: &str) -> Result<Option<String>, String> {
    let text = text.trim();
    match text.parse::<f64>() {
        Ok(seconds @ 3e8..5e9) => Ok(Timestamp::from_second(seconds as i64).ok().map(local)),
        Ok(milliseconds @ 3e11..5e12) => Ok(Timestamp::from_millisecond(milliseconds as i64).ok().map(local)),
        Ok(number) => Ok(from_number(number)),
        Err(_) => match parse(text) {
            Some(Reading::Either { .. }) => {
                Err(format!("{text} could be day/month or month/day. Save the dates as YYYY-MM-DD."))
            }
            Some(Reading::Sure(iso, _)) => Ok(Some(iso)),
            None => Ok(None),
        },
    }
}

fn local(instant: Timestamp) -> String {
    let text = instant.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string();
    text.strip_suffix(" 00:00:00").unwrap_or(&text).into()
}

/// A number in a column of dates: 20260305, or a spreadsheet's count of days, whose fraction is the time.
pub fn from_number(number: f64) -> Option<String> {
    let whole = number as i64;
    let day = match whole {
        19_000_101..22_000_000 => {
            Date::new((whole / 10_000) as i16, (whole / 100 % 100) as i8, (whole % 100) as i8).ok()?
        }
        20_000..80_000 => date(1899, 12, 30).checked_add(jiff::Span::new().days(whole)).ok()?,
        _ => return None,
    };
    Some(match ((number.fract() * 86_400.0).round() as u32).min(86_399) {
        0 => day.to_string(),
        seconds => format!("{day} {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    })
}

/// The time that a text names, as the start of the ISO dates in it and of those just past it:
/// a year, a quarter, a month, a day or a moment.
pub fn period(text: &str) -> Option<(String, String)> {
    // A tilde sorts after anything that can follow in a date.
    let within = |first: String, last: &str| Some((first, format!("{last}~")));
    if let Some(Reading::Sure(iso, _)) = parse(text) {
        return within(iso.clone(), &iso);
    }
    let lower = text.to_lowercase();
    let words: Vec<&str> =
        lower.split(['-', '/', '.', ' ', '年', '月', '%']).filter(|word| !word.is_empty()).collect();
    let is_year = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok();
    let (year, part) = match words[..] {
        [year] if is_year(year) => return within(year.into(), year),
        [joined] => joined.split_at_checked(4)?,
        [year, part] | [part, year] if is_year(year) => (year, part),
        _ => return None,
    };
    let quarter = part
        .strip_prefix('q')
        .and_then(|quarter| quarter.parse::<i16>().ok())
        .filter(|quarter| (1..=4).contains(quarter));
    let (first, last) = quarter
        .map(|quarter| (quarter * 3 - 2, quarter * 3))
        .or_else(|| month(part).map(|month| (month, month)))?;
    within(format!("{year}-{first:02}"), &format!("{year}-{last:02}")).filter(|_| is_year(year))
}

/// From its number or its name.
pub fn month(text: &str) -> Option<i16> {
    text.trim_end_matches('月')
        .parse()
        .ok()
        .filter(|month| (1..=12).contains(month))
        .or_else(|| month_named(text))
}

fn month_named(word: &str) -> Option<i16> {
    let word = word.to_ascii_lowercase();
    MONTHS
        .iter()
        .zip(1..)
        .find(|(name, _)| word.len() >= 3 && name.starts_with(&word))
        .map(|(_, month)| month)
}

fn is_weekday(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let names = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    word.starts_with("星期")
        || word.starts_with('周')
        || (word.len() >= 3 && names.iter().any(|name| name.starts_with(&word)))
}

fn split_time(text: &str) -> Option<(&str, Option<Time>)> {
    let Some(colon) = text.find(':') else { return Some((text, None)) };
    let day_part = text[..colon].trim_end_matches(|sign: char| sign.is_ascii_digit());
    let clock = text[day_part.len()..].to_ascii_lowercase();
    let end = clock.find(|sign: char| !sign.is_ascii_digit() && sign != ':').unwrap_or(clock.len());
    let mut parts = clock[..end].split(':').map(|part| part.parse::<i8>().ok());
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let hour = if clock.ends_with("pm") {
        hour % 12 + 12
    } else if clock.ends_with("am") {
        hour % 12
    } else {
        hour
    };
    Some((day_part.strip_suffix('T').unwrap_or(day_part), Some(Time::new(hour, minute, second, 0).ok()?)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_count_of_days_keeps_its_time() {
        assert_eq!(from_number(46_391.333_333_333_3).unwrap(), "2027-01-04 08:00:00");
    }

    #[test]
    fn what_could_be_two_dates_or_none_is_not_guessed() {
        let either = Reading::Either { day_first: "2026-04-03".into(), month_first: "2026-03-04".into() };
        assert_eq!(parse("03/04/2026"), Some(either));
        assert_eq!(
            parse("3/14/26 2:05 PM"),
            Some(Reading::Sure("2026-03-14 14:05:00".into(), Some(Order::MonthFirst)))
        );
        for text in ["2026-02-30", "1.2.10", "A-2026-03-04", "12:30", "010-1234-5678", "May", "2026-03"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_period_holds_all_of_its_last_day() {
        for (text, inside, outside) in [
            ("2026", "2026-12-31 23:00:00", "2027-01-01"),
            ("2026-Q1", "2026-03-31", "2026-04-01"),
            ("Sept 2026", "2026-09-01", "2026-08-31"),
            ("2026年2月", "2026-02-28", "2026-03-01"),
            ("2026/3/5", "2026-03-05 18:00:00", "2026-03-06"),
        ] {
            let (start, end) = period(text).unwrap();
            assert!((&*start..&*end).contains(&inside) && !(&*start..&*end).contains(&outside), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_clear_spelling_gives_the_same_day(days in 36_600..60_000i32, style in 0..9usize) {
            let iso = from_number(days.into()).unwrap();
            let format = ["%Y/%-m/%-d", "%Y.%m.%d", "%Y年%-m月%-d日", "%-d %b %Y", "%A, %B %-d, %Y", "%d-%b-%y", "%d.%m.%Y", "%FT00:00:00Z", "%F 0:00"];
            let written = iso.parse::<Date>().unwrap().strftime(format[style]).to_string();
            prop_assert!(matches!(parse(&written), Some(Reading::Sure(read, _)) if read == iso), "{}", written);
        }

        #[test]
        fn a_period_never_ends_before_it_starts(text in "(2026|[0-9]|[-/:. qT]|年|may){0,7}") {
            prop_assert!(period(&text).is_none_or(|(start, end)| start < end));
        }
    }
}
