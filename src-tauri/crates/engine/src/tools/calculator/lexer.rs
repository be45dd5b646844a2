//! Splits an expression, as people and models write it, into numbers, names and signs.

use super::Outcome;
use super::number::Number;

const LONGEST: usize = 50_000;

#[derive(Clone, PartialEq)]
pub enum Token {
    Number(Number),
    Name(String),
    Sign(char),
}

pub fn tokens(expression: &str) -> Outcome<Vec<Token>> {
    if expression.len() > LONGEST {
        return Err("The expression is too long.".into());
    }
    let plain = expression.chars().filter_map(plain).collect::<String>().to_lowercase().replace("**", "^");
    let has_spaced_commas = plain.contains(", ");
    let (mut rest, mut tokens) = (plain.trim_start(), Vec::new());
    // For each open bracket, whether it holds a list.
    let mut lists = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '0'..='9' | '.' => {
                // In `max(100,200)` the comma parts two numbers; in `sum(1,200, 50)` it does not.
                let (number, length) = number(rest, has_spaced_commas || lists.last() != Some(&true))?;
                (Token::Number(number), length)
            }
            'a'..='z' => match &rest[..run(rest, char::is_ascii_alphabetic)] {
                "x" => (Token::Sign('*'), 1),
                name => (Token::Name(name.into()), name.len()),
            },
            sign => (Token::Sign(sign), sign.len_utf8()),
        };
        match token {
            Token::Sign('(') => lists.push(matches!(tokens.last(), Some(Token::Name(_)))),
            Token::Sign('[') => lists.push(true),
            Token::Sign(')' | ']') => drop(lists.pop()),
            _ => {}
        }
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// Full-width and typeset signs as ASCII. Currency signs are dropped.
fn plain(character: char) -> Option<char> {
    match character {
        '$' | '¥' | '￥' | '€' | '£' | '元' => None,
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0),
        '×' | '·' => Some('*'),
        '÷' => Some('/'),
        '−' | '–' => Some('-'),
        _ => Some(character),
    }
}

/// The number at the start of `text`, and its length.
fn number(text: &str, commas_group: bool) -> Outcome<(Number, usize)> {
    let digits = |from: usize| run(&text[from..], char::is_ascii_digit);
    let mut end = digits(0);
    if is_date(text) {
        return Err(
            "That looks like a date. Only numbers can be calculated; put spaces around - and / if it is not."
                .into(),
        );
    }
    if end > 1 && text.starts_with('0') {
        return Err("A number has a leading zero. Write numbers without commas.".into());
    }
    let may_group = commas_group && (1..=3).contains(&end) && !text.starts_with('0');
    while may_group && text[end..].starts_with(',') && digits(end + 1) == 3 {
        end += 4;
    }
    let mut mantissa = text[..end].replace(',', "");
    let mut exponent = 0;
    if text[end..].starts_with('.') {
        let count = digits(end + 1);
        mantissa += &text[end + 1..][..count];
        (exponent, end) = (-(count as i64), end + 1 + count);
    }
    if let Some(after) = text[end..].strip_prefix('e') {
        let sign = usize::from(after.starts_with(['+', '-']));
        let length = sign + digits(end + 1 + sign);
        exponent += after[..length]
            .parse::<i32>()
            .map(i64::from)
            .map_err(|_| "An exponent is missing or too large.")?;
        end += 1 + length;
    }
    Ok((Number::from_digits(&mantissa, exponent)?, end))
}

/// Taken as arithmetic, 2031-03-09 would quietly be 2019.
fn is_date(text: &str) -> bool {
    ['-', '/'].into_iter().any(|sign| {
        let mut parts =
            text[..run(text, |character| character.is_ascii_digit() || *character == sign)].split(sign);
        [1900..=2100, 1..=12, 1..=31].iter().all(|range| {
            parts.next().is_some_and(|part| part.parse().is_ok_and(|part| range.contains(&part)))
        })
    })
}

fn run(text: &str, belongs: impl Fn(&char) -> bool) -> usize {
    text.find(|character| !belongs(&character)).unwrap_or(text.len())
}
