//! Decides what a cell's text is: a number, a date or text. In doubt it is text, which loses nothing.

use rust_xlsxwriter::ExcelDateTime;

use crate::{Error, Result};

/// Excel rounds away any digit after these.
const EXACT_DIGITS: usize = 15;
/// Excel's General format shows longer numbers as `1.2E+11`.
const GENERAL_DIGITS: usize = 11;
const CELL_CHARACTERS: usize = 32_767;

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Text,
    /// A value and the number format that shows it as it was written, unless General does.
    Number(f64, Option<String>),
    /// Days in the 1900 date system, and their number format.
    Date(f64, &'static str),
}

impl Typed {
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        Self::date(text).or_else(|| Self::number(text)).unwrap_or(Self::Text)
    }

    /// Reads an ISO date, with or without a time of day.
    pub fn date(text: &str) -> Option<Self> {
        let shape: String = text.chars().take(20).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        let format = match &*shape.replace('T', " ") {
            "0000-00-00" => "yyyy-mm-dd",
            "0000-00-00 00:00" => "yyyy-mm-dd hh:mm",
            "0000-00-00 00:00:00" => "yyyy-mm-dd hh:mm:ss",
            _ => return None,
        };
        let part = |at: usize| text.get(at..at + 2).and_then(|two| two.parse::<u8>().ok()).unwrap_or(0);
        let day = ExcelDateTime::from_ymd(text[..4].parse().ok()?, part(5), part(8)).ok()?.to_excel();
        let [hour, minute, second] = [11, 14, 17].map(|at| u32::from(part(at)));
        let time = f64::from(hour * 3600 + minute * 60 + second) / 86_400.0;
        (hour < 24 && minute < 60 && second < 60).then_some(Self::Date(day + time, format))
    }

    fn number(text: &str) -> Option<Self> {
        let (sign, rest) = prefix(text, &["-", "+"]);
        let (currency, rest) = prefix(rest, &["¥", "￥", "$", "€", "£"]);
        let (sign, rest) = if sign.is_empty() { prefix(rest.trim_start(), &["-"]) } else { (sign, rest) };
        let (percent, rest) = rest.strip_suffix('%').map_or(("", rest), |rest| ("%", rest));
        let (whole, fraction) = rest.split_once('.').unwrap_or((rest, ""));
        let digits = whole.replace(',', "");
        let grouped = digits.len() < whole.len();
        let mut groups = whole.split(',').map(str::len);
        let well_formed = !digits.is_empty()
            && !rest.ends_with('.')
            && digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
            && (!grouped || (matches!(groups.next(), Some(1..=3)) && groups.all(|length| length == 3)));
        let bare = text.trim_start_matches('+') == digits;
        // China's mobile numbers have eleven digits and start with 13 to 19.
        let mobile = digits.len() == 11 && matches!(digits.as_bytes(), [b'1', b'3'..=b'9', ..]);
        let identifier = (digits.len() > 1 && digits.starts_with('0'))
            || digits.trim_start_matches('0').len() + fraction.len() > EXACT_DIGITS
            || (bare && (mobile || (sign == "+" && digits.len() > 6)));
        if !well_formed || identifier {
            return None;
        }
        let exponent = if percent.is_empty() { 0 } else { -2 };
        let value = format!("{sign}{digits}.{fraction}0e{exponent}").parse().ok()?;
        let general = !grouped
            && currency.is_empty()
            && percent.is_empty()
            && !fraction.ends_with('0')
            && digits.len() + fraction.len() < GENERAL_DIGITS;
        let symbol = if currency.is_empty() { String::new() } else { format!("\"{currency}\"") };
        let units = if grouped || !currency.is_empty() { "#,##0" } else { "0" };
        let point = if fraction.is_empty() { "" } else { "." };
        let format = format!("{symbol}{units}{point}{}{percent}", "0".repeat(fraction.len()));
        Some(Self::Number(value, (!general).then_some(format)))
    }
}

fn prefix<'a>(text: &'a str, choices: &[&str]) -> (&'a str, &'a str) {
    text.split_at(choices.iter().find(|choice| text.starts_with(**choice)).map_or(0, |choice| choice.len()))
}

pub(crate) fn check_length(text: &str) -> Result<()> {
    if text.encode_utf16().count() > CELL_CHARACTERS {
        return Err(Error::Unfit(format!(
            "A cell holds at most {CELL_CHARACTERS} characters. Shorten the text."
        )));
    }
    Ok(())
}
