//! Turns a filter such as `region = East and date in 2026-Q1` into SQL.
//!
//! Names and values need no quotation marks: the table's own columns show where each begins.
//! A value that no row has is refused with those that exist, since a silent zero would be believed.

use std::sync::LazyLock;

use regex::Regex;

use super::database::Database;
use super::literal;
use super::view::{self, Field};
use crate::pattern;
use crate::table::{Holds, date, number};
use crate::{Error, Result};

static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\s*(>=|<=|!=|<>|==|=|>|<|≥|≤|≠|:|不?包含)\s*|\s+(is not|is|not in|in|between|(?:not )?(?:like|contains)|starts with|before|after)(?:\s+|\b)",
    )
});
static CONNECTOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\s+(?:and|or)\s+|\s*(?:&&?|\|\||[,;，；]|并?且|或者?)\s*"));
static LIST_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\s*('[^']*'|"[^"]*"|[^,，、]+)"#));
static RANGE_GAP: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s+(?:and|to)\s+|\s*(?:\.\.|至|到|, )\s*"));
static PART_OF_DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(year|quarter|month|day|date)(?:\((.+)\))?$"));

#[derive(Default)]
pub struct Filter<'a> {
    pub sql: String,
    /// The filter with the columns' real names.
    pub words: String,
    pub fields: Vec<Field<'a>>,
}

/// A column, or the year, quarter or month of one.
pub struct Term<'a> {
    pub field: Field<'a>,
    pub name: String,
    pub sql: String,
}

pub fn compile<'a>(database: &Database, fields: &[Field<'a>], text: &str) -> Result<Filter<'a>> {
    let (mut filter, mut rest, mut depth) = (Filter::default(), text.trim(), 0);
    loop {
        let opened = rest.len() - rest.trim_start_matches('(').len();
        let (name, operator, after) =
            start_of_test(fields, rest[opened..].trim_start()).ok_or_else(|| {
                Error::Unfit(format!(
                    "Write the filter like: column = value and column > 5. The columns are: {}.",
                    view::names(fields)
                ))
            })?;
        let term = term(fields, name)?;
        // The value ends at the first connector that is followed by another test.
        let is_outside_quotes =
            |end: usize| !after.starts_with(['\'', '"']) || after[1..end.max(1)].contains(&after[..1]);
        let follows = |next: &str| start_of_test(fields, next.trim_start_matches(['(', ' '])).is_some();
        let connector = CONNECTOR
            .find_iter(after)
            .find(|found| is_outside_quotes(found.start()) && follows(&after[found.end()..]));
        let mut value = after[..connector.map_or(after.len(), |found| found.start())].trim();
        depth += opened;
        let closed = value
            .matches(')')
            .count()
            .saturating_sub(value.matches('(').count())
            .min(depth)
            .min(value.len() - value.trim_end_matches(')').len());
        (value, depth) = (value[..value.len() - closed].trim_end(), depth - closed);

        let (open, close) = ("(".repeat(opened), ")".repeat(closed));
        filter.sql += &format!("{open}({}){close}", test(database, &term, &operator, value)?);
        filter.words += &format!("{open}{} {operator} {value}{close}", term.name);
        filter.fields.push(term.field);
        let Some(connector) = connector else { break };
        let word = if ["or", "||", "或"].iter().any(|word| connector.as_str().to_lowercase().contains(word))
        {
            " or "
        } else {
            " and "
        };
        filter.sql += word;
        filter.words += word;
        rest = &after[connector.end()..];
    }
    if depth == 0 { Ok(filter) } else { Err(Error::Unfit("A bracket in the filter is not closed.".into())) }
}

/// The name and the operator that `text` starts with, and what follows them.
fn start_of_test<'t>(fields: &[Field], text: &'t str) -> Option<(&'t str, String, &'t str)> {
    let is_known = |name: &str| view::named(fields, name).is_some() || PART_OF_DATE.is_match(name.trim());
    // A name may itself hold something like an operator, as in `Price in EUR`.
    let known = OPERATOR
        .find_iter(text)
        .take(3)
        .filter(|found| is_known(&text[..found.start()]) && !text[..found.start()].contains(['=', '<', '>']))
        .last();
    // A test on an unknown column is still one, and is refused in its turn.
    let is_plain = |found: &regex::Match| {
        found.as_str().contains(['=', '<', '>']) && !CONNECTOR.is_match(&text[..found.start()])
    };
    let found = known.or(OPERATOR.find(text).filter(is_plain))?;
    let written = found.as_str().trim().to_lowercase();
    let operator = match written.as_str() {
        "==" | ":" | "is" => "=",
        "<>" | "≠" | "is not" => "!=",
        "≥" => ">=",
        "≤" => "<=",
        "before" => "<",
        "after" => ">",
        "包含" => "contains",
        "不包含" => "not contains",
        other => other,
    };
    Some((&text[..found.start()], operator.into(), &text[found.end()..]))
}

pub fn term<'a>(fields: &[Field<'a>], written: &str) -> Result<Term<'a>> {
    let whole = |field: Field<'a>| Ok(Term { name: field.column.name.clone(), sql: field.value()?, field });
    let Some(found) =
        PART_OF_DATE.captures(written.trim()).filter(|_| view::named(fields, written).is_none())
    else {
        return whole(view::find(fields, written)?);
    };
    let mut dates =
        fields.iter().filter(|field| matches!(field.column.holds, Holds::Dates | Holds::UnclearDates));
    let field = match (found.get(2), dates.next(), dates.next()) {
        (Some(name), ..) => view::find(fields, name.as_str())?,
        (None, Some(only), None) => only.clone(),
        (None, ..) => return whole(view::find(fields, written)?),
    };
    let (part, value) = (found[1].to_lowercase(), field.value()?);
    let sql = match part.as_str() {
        _ if field.column.holds != Holds::Dates => {
            return Err(Error::Unfit(format!("“{}” does not hold dates.", field.column.name)));
        }
        "year" => format!("substr({value}, 1, 4)"),
        "month" => format!("substr({value}, 1, 7)"),
        "quarter" => format!("(substr({value}, 1, 5) || 'Q' || ((substr({value}, 6, 2) + 2) / 3))"),
        _ => format!("substr({value}, 1, 10)"),
    };
    Ok(Term { name: format!("{part}({})", field.column.name), sql, field })
}

fn test(database: &Database, term: &Term, operator: &str, written: &str) -> Result<String> {
    let (cell, value) = (term.field.value()?, unquoted(written));
    let list = written.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    Ok(match operator {
        "!=" | "not in" | "not like" | "not contains" => {
            format!(
                "NOT coalesce({}, 0)",
                test(database, term, operator.strip_prefix("not ").unwrap_or("="), written)?
            )
        }
        "in" if !list.trim_matches([',', '，', '、', ' ']).is_empty() => {
            let each = LIST_ITEM.captures_iter(list).map(|item| test(database, term, "=", item[1].trim()));
            each.collect::<Result<Vec<_>>>()?.join(" OR ")
        }
        "in" => return Err(Error::Unfit("Write it like: column in (one, another).".into())),
        "between" => match RANGE_GAP.split(list).collect::<Vec<_>>()[..] {
            [low, high] => {
                format!("{} AND {}", test(database, term, ">=", low)?, test(database, term, "<=", high)?)
            }
            _ => return Err(Error::Unfit("Write it like: column between 1 and 5.".into())),
        },
        "contains" => format!("instr(lower({cell}), lower({})) > 0", literal(value)),
        "starts with" => format!("instr(lower({cell}), lower({})) = 1", literal(value)),
        "like" => format!(
            "{cell} LIKE {}",
            literal(&if value.contains('%') { value.into() } else { format!("%{value}%") })
        ),
        "=" if ["", "null", "empty", "blank", "空"].contains(&&*value.to_lowercase())
            && (value.is_empty() || value == written) =>
        {
            format!("coalesce({}, '') = ''", term.field.stored)
        }
        _ => compare(database, term, &cell, operator, value)?,
    })
}

fn compare(database: &Database, term: &Term, cell: &str, operator: &str, value: &str) -> Result<String> {
    let Field { column, table, stored } = &term.field;
    let misfit =
        |kind: &str| Error::Unfit(format!("“{}” holds {kind}, and “{value}” is not one.", column.name));
    match column.holds {
        Holds::Figures | Holds::Serials => {
            let figure = number::parse(value, number::Decimal::Point).ok_or_else(|| misfit("figures"))?;
            Ok(format!("{cell} {operator} {}", figure.value_in(column.unit.as_deref())))
        }
        Holds::Dates | Holds::UnclearDates => match (date::period(value), date::month(value), operator) {
            (Some((start, end)), _, "=") => {
                Ok(format!("{cell} >= {} AND {cell} < {}", literal(&start), literal(&end)))
            }
            (Some((start, _)), _, ">=" | "<") => Ok(format!("{cell} {operator} {}", literal(&start))),
            (Some((_, end)), ..) => Ok(format!("{cell} {operator} {}", literal(&end))),
            (None, Some(month), _) if term.name.starts_with("month(") || value.parse::<u8>().is_err() => {
                Ok(format!("substr({cell}, 6, 2) {operator} '{month:02}'"))
            }
            (None, ..) => {
                Err(misfit("dates, to be compared with ones like 2026-03-31, 2026-03, 2026-Q1 or 2026"))
            }
        },
        Holds::Text => {
            let test = format!("{cell} {operator} {} COLLATE NOCASE", literal(value));
            let from = format!("FROM {} AS {}", table.source, &stored[..1]);
            if operator != "=" || database.count(&format!("1 {from} WHERE {test} LIMIT 1"))? == 1 {
                return Ok(test);
            }
            let is_near = format!(
                "instr(lower({stored}), lower({0})) OR instr(lower({0}), lower({stored}))",
                literal(value)
            );
            let values = format!(
                "SELECT {stored} {from} WHERE {stored} <> '' GROUP BY 1 ORDER BY {is_near} DESC, count(*) DESC LIMIT 12"
            );
            Err(Error::Unfit(format!(
                "No row has {} = {value}. Its values include: {}.",
                column.name,
                database.texts(&values)?.join(", ")
            )))
        }
    }
}

fn unquoted(value: &str) -> &str {
    let pairs = [('\'', '\''), ('"', '"'), ('“', '”'), ('‘', '’')];
    let inside = pairs.iter().find_map(|(open, close)| value.strip_prefix(*open)?.strip_suffix(*close));
    inside.unwrap_or(value)
}
