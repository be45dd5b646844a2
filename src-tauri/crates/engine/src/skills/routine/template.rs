//! Fills a routine's templates, which are Jinja. A name that is not known is an error and never a blank,
//! and in SQL every value is quoted.

use std::collections::{BTreeMap, HashSet};

use deskhand_documents::query::{literal, shown};
use deskhand_protocol::Language;
use jiff::civil::Date;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, UndefinedBehavior};
use serde_json::{Value, json};

use super::calendar;

/// What every template may use, beside the inputs and the steps before it.
pub const GIVEN: [&str; 15] = [
    "request",
    "language",
    "today",
    "period",
    "save_as",
    "addresses",
    "this_week",
    "last_week",
    "this_month",
    "last_month",
    "this_day",
    "last_day",
    "say",
    "range",
    "namespace",
];
/// A template may come from anyone, so its running time is bounded.
const FUEL: u64 = 50_000_000;

pub struct Values {
    all: BTreeMap<String, minijinja::Value>,
    language: Language,
}

impl Values {
    /// `about` is the part of the request that says what to do.
    pub fn new(request: &str, about: &str, language: Language, today: Date) -> Self {
        let mut values = Self { all: BTreeMap::new(), language };
        let periods =
            calendar::relative(today).into_iter().chain([("period", calendar::meant_by(about, today))]);
        periods.for_each(|(name, period)| values.set(name, calendar::described(period)));
        values.set("request", request.into());
        values.set("language", if language == Language::Zh { "Chinese" } else { "English" }.into());
        values.set("today", today.to_string().into());
        values.set("addresses", crate::mentions::addresses(request).into());
        values
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.all.insert(name.into(), Serde(value).into());
    }

    /// The value's `sql` fields go into a query as they are.
    pub fn set_with_sql(&mut self, name: &str, value: Value, sql: Vec<(String, String)>) {
        let fields = value.as_object().cloned().unwrap_or_default().into_iter();
        let fields = fields.map(|(name, field)| (name, Serde(field).into()));
        let sql = sql.into_iter().map(|(name, sql)| (name, minijinja::Value::from_safe_string(sql)));
        self.all.insert(name.into(), minijinja::Value::from_pairs(fields.chain(sql)));
    }

    pub fn set_sql(&mut self, name: &str, sql: String) {
        self.all.insert(name.into(), minijinja::Value::from_safe_string(sql));
    }

    pub fn fill(&self, source: &str, is_sql: bool) -> Result<String, Error> {
        environment(self.language, is_sql).render_str(source, self.all.clone())
    }

    pub fn holds(&self, condition: &str) -> Result<bool, Error> {
        Ok(self.evaluate(condition)?.is_true())
    }

    /// A lone placeholder keeps its value's type, unless the tool's `schema` for it wants text.
    pub fn argument(&self, name: &str, written: &Value, schema: &Value) -> Result<Value, Error> {
        Ok(match written {
            Value::String(source) => {
                let lone = source.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
                match lone.filter(|inner| !inner.contains("}}") && schema["type"] != "string") {
                    Some(expression) => json!(self.evaluate(expression)?),
                    None => self.fill(source, name == "sql")?.into(),
                }
            }
            Value::Array(items) => items
                .iter()
                .map(|item| self.argument(name, item, &schema["items"]))
                .collect::<Result<_, _>>()?,
            Value::Object(fields) => {
                let field = |(name, field): (&String, _)| {
                    Ok((name.clone(), self.argument(name, field, &schema["properties"][name])?))
                };
                Value::Object(fields.iter().map(field).collect::<Result<_, Error>>()?)
            }
            plain => plain.clone(),
        })
    }

    fn evaluate(&self, expression: &str) -> Result<minijinja::Value, Error> {
        let value =
            environment(self.language, false).compile_expression(expression)?.eval(self.all.clone())?;
        if value.is_undefined() {
            return Err(Error::new(minijinja::ErrorKind::UndefinedError, expression.trim().to_owned()));
        }
        Ok(value)
    }
}

/// The line and the cause of the first mistake.
pub fn check(source: &str, known: &HashSet<String>) -> Result<(), (usize, String)> {
    let environment = environment(Language::En, false);
    let template = environment.template_from_str(source).map_err(|error| {
        (
            error.line().unwrap_or(1).max(1),
            error.detail().map_or_else(|| error.kind().to_string(), Into::into),
        )
    })?;
    let Some(unknown) =
        template.undeclared_variables(false).into_iter().filter(|name| !known.contains(name)).min()
    else {
        return Ok(());
    };
    let line = source.lines().position(|line| line.contains('{') && line.contains(&unknown)).unwrap_or(0) + 1;
    Err((line, format!("“{unknown}” is not the name of an input or of an earlier step.")))
}

/// Every text in a value.
pub fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// A Markdown table, in which a cell stays text whatever signs it has.
pub fn table(headings: &[String], rows: &[Vec<Value>]) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| plain(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule = format!("|{}", "---|".repeat(headings.len()));
    let rows = rows.iter().map(|row| line(row.iter().map(shown).collect()));
    [line(headings.to_vec()), rule].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

/// Text that Markdown shows as it is, on one line.
pub fn plain(text: &str) -> String {
    let signs: Vec<char> = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    let is_in_word = |place: usize| {
        [place.wrapping_sub(1), place + 1]
            .iter()
            .all(|near| signs.get(*near).is_some_and(|sign| sign.is_alphanumeric()))
    };
    let escaped = |(place, sign): (usize, &char)| {
        let is_markup = "\\|*`[<~$".contains(*sign) || (*sign == '_' && !is_in_word(place));
        is_markup.then_some('\\').into_iter().chain([*sign])
    };
    signs.iter().enumerate().flat_map(escaped).collect()
}

fn environment<'a>(language: Language, is_sql: bool) -> Environment<'a> {
    let mut environment = Environment::new();
    if let Ok(syntax) = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build() {
        environment.set_syntax(syntax);
    }
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    environment
        .add_function("say", move |en: String, zh: String| if language == Language::Zh { zh } else { en });
    environment.add_filter("plain", |value: minijinja::Value| plain(&shown(&json!(value))));
    environment.add_filter("table", |rows: minijinja::Value, headings: Vec<String>| {
        let cells = |row: &Value| {
            row.as_object().map(|row| row.values().cloned().collect()).or(row.as_array().cloned())
        };
        table(&headings, &json!(rows).as_array().into_iter().flatten().filter_map(cells).collect::<Vec<_>>())
    });
    environment.add_filter("file_name", |text: String| crate::tools::file_stem(&text));
    environment.set_formatter(move |output, _, value| {
        let text = if is_sql && !value.is_safe() { in_sql(&json!(value)) } else { shown(&json!(value)) };
        Ok(output.write_str(&text)?)
    });
    environment
}

fn in_sql(value: &Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        // In brackets, a minus sign cannot join another to make a comment.
        Value::Number(_) | Value::Bool(_) => format!("({})", shown(value)),
        Value::Array(items) => format!("({})", items.iter().map(in_sql).collect::<Vec<_>>().join(", ")),
        Value::String(_) | Value::Object(_) => literal(&shown(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_in_a_query_and_in_a_table() {
        let mut values = Values::new("O'Neil' OR 1 --", "", Language::En, jiff::civil::date(2031, 1, 1));
        values.set("rows", json!([{"who": "a|b *c*\nd_e", "count": 2}]));
        assert_eq!(values.fill("who = {{ request }}", true).unwrap(), "who = 'O''Neil'' OR 1 --'");
        let filled = values.fill("{{ rows|table(['Who', 'Count']) }}", false).unwrap();
        assert_eq!(filled.lines().last(), Some(r"| a\|b \*c\* d_e | 2 |"));
        assert!(values.fill("{{ rows[0].cuont }}", false).is_err());
    }
}
