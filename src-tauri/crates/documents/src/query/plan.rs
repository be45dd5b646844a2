//! A computation given as a few plain choices, which a small model can make without knowing SQL.

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::view::{self, Field};
use super::{Answer, Query, Show, Working, choose, filter, join, quoted};
use crate::table::Holds;
use crate::{Error, Result};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// A name, several parted by commas, or `all`.
    pub sheet: Option<String>,
    pub operation: Operation,
    pub column: Option<String>,
    /// Such as `region = East and date >= 2026-03-01`.
    pub filter: Option<String>,
    /// Columns parted by commas. One of dates may stand in `month()`, `quarter()` or `year()`.
    pub group_by: Option<String>,
    /// Only the largest so many or, below zero, the smallest.
    pub top: Option<i64>,
    /// A sheet to look rows up in. With a second file it is one of that file's, by default the first.
    pub join_sheet: Option<String>,
    /// The column that both have, or `one = other`. By default it is found.
    pub on: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Sum,
    Count,
    Distinct,
    Average,
    Min,
    Max,
    #[default]
    List,
}

pub fn run(database: &Database, plan: &Plan, query: &Query) -> Result<Answer> {
    let main = &choose::table(database, 0, plan.sheet.as_deref())?;
    let (mut fields, mut from, mut working) =
        (main.fields("a"), format!("{} AS a", main.source), Working::default());
    let other = (query.files.len() > 1 || plan.join_sheet.is_some())
        .then(|| choose::table(database, query.files.len() - 1, plan.join_sheet.as_deref()));
    let other = other.transpose()?;
    let other = other.as_ref();
    if let Some(other) = other {
        let (clause, joined) = join::join(database, main, other, plan.on.as_deref())?;
        (from, working.join) = (from + &clause, Some(joined));
        fields.extend(other.fields("b"));
    }
    let filter = plan.filter.as_deref().map(|text| filter::compile(database, &fields, text)).transpose()?;
    let from = format!("FROM {from} WHERE ({})", filter.as_ref().map_or("1", |filter| &filter.sql));
    let measure = measure(&fields, plan)?;
    let groups = plan
        .group_by
        .iter()
        .flat_map(|text| split(&fields, text))
        .map(|text| filter::term(&fields, text))
        .collect::<Result<Vec<_>>>()?;
    let value = measure.as_ref().map(Field::value).transpose()?;
    let is_listing = plan.operation == Operation::List && groups.is_empty();
    let counted = value.as_deref().filter(|_| !is_listing || plan.top.is_some()).unwrap_or("1");

    let cells = fields
        .iter()
        .map(|field| format!("{} AS {}", field.stored, quoted(&field.column.name)))
        .collect::<Vec<_>>()
        .join(", ");
    let direction =
        if plan.top.is_some_and(|top| top < 0) || plan.operation == Operation::Min { "ASC" } else { "DESC" };
    let limit = plan.top.map(|top| format!("LIMIT {}", top.unsigned_abs())).unwrap_or_default();
    working.is_by_time = groups.first().is_some_and(|group| group.field.column.holds == Holds::Dates);
    let sql = if query.show != Show::Result {
        let (number, is) = (
            if main.is_copy { "a.row" } else { "NULL" },
            if query.show == Show::RowsUsed { "IS NOT" } else { "IS" },
        );
        format!("SELECT {number} AS row, {cells} {from} AND {counted} {is} NULL")
    } else if is_listing {
        let order = value
            .iter()
            .filter(|_| plan.top.is_some())
            .map(|value| format!("AND {value} IS NOT NULL ORDER BY {value} {direction}"));
        format!("SELECT {cells} {from} {} {limit}", order.collect::<String>())
    } else {
        let keys: Vec<String> = groups.iter().map(|group| format!("{} COLLATE NOCASE", group.sql)).collect();
        let labels: String =
            groups.iter().map(|group| format!("{} AS {}, ", group.sql, quoted(&group.name))).collect();
        let (figure, name) = aggregate(plan.operation, value.as_deref(), measure.as_ref());
        let order = if working.is_by_time && plan.top.is_none() {
            "1".into()
        } else {
            format!("{} {direction} NULLS LAST, 1", groups.len() + 1)
        };
        let grouping = if keys.is_empty() {
            String::new()
        } else {
            format!("GROUP BY {} ORDER BY {order} {limit}", keys.join(", "))
        };
        // Beside a lone min or max, SQLite gives the row in which it was found.
        let row = if keys.is_empty() && matches!(plan.operation, Operation::Min | Operation::Max) {
            format!(", {cells}")
        } else {
            String::new()
        };
        format!("SELECT {labels}{figure} AS {}{row} {from} {grouping}", quoted(&name))
    };
    let mut answer = database.fetch(&sql, query.offset, query.limit)?;

    let counts = database.fetch(&format!("SELECT count({counted}), count(*) {from}"), 0, 1)?;
    let [used, passing] = [0, 1].map(|place| counts.rows[0][place].as_u64().unwrap_or(0));
    (working.rows_used, working.rows_without_value) = (used, passing - used);
    let is_amount = !matches!(plan.operation, Operation::Count | Operation::Distinct | Operation::List);
    working.unit = measure.as_ref().and_then(|field| field.column.unit.clone()).filter(|_| is_amount);
    working.column = measure.as_ref().map(|field| field.column.name.clone());
    working.groups = groups.iter().map(|group| group.name.clone()).collect();
    working.filter = filter.as_ref().map(|filter| filter.words.clone());

    let grouped = groups.iter().map(|group| &group.field);
    let rests_on: Vec<&Field> =
        measure.iter().chain(grouped).chain(filter.iter().flat_map(|filter| &filter.fields)).collect();
    for table in [main].into_iter().chain(other) {
        let columns = rests_on
            .iter()
            .filter(|field| field.table.source == table.source)
            .map(|field| field.column.name.clone());
        answer.tables.push(database.used(table, columns.collect()));
    }
    Ok(Answer { working: Some(working), ..answer })
}

/// The column to compute on. Where only one holds figures, it need not be named.
fn measure<'a>(fields: &[Field<'a>], plan: &Plan) -> Result<Option<Field<'a>>> {
    let figures: Vec<Field> =
        fields.iter().filter(|field| field.column.holds == Holds::Figures).cloned().collect();
    let choose =
        |cause: &str| Error::Unfit(format!("{cause} The columns of figures are: {}.", view::names(&figures)));
    let needs_none =
        plan.operation == Operation::Count || (plan.operation == Operation::List && plan.top.is_none());
    let field = match (plan.column.as_deref().filter(|name| *name != "*"), &figures[..]) {
        (Some(name), _) => view::find(fields, name)?,
        (None, _) if needs_none => return Ok(None),
        (None, [only]) if plan.operation != Operation::Distinct => only.clone(),
        (None, _) if plan.operation == Operation::List => return Ok(None),
        (None, _) => return Err(choose("Name the column.")),
    };
    let name = &field.column.name;
    match (plan.operation, field.column.holds) {
        (Operation::Sum | Operation::Average, Holds::Text | Holds::Dates | Holds::UnclearDates)
        | (Operation::Min | Operation::Max, Holds::Text) => {
            Err(choose(&format!("“{name}” does not hold figures.")))
        }
        _ => Ok(Some(field)),
    }
}

/// The expression, and the name for its column.
fn aggregate(operation: Operation, value: Option<&str>, measure: Option<&Field>) -> (String, String) {
    let (value, name) = (value.unwrap_or("*"), measure.map_or("rows", |field| &field.column.name));
    let (function, word) = match operation {
        Operation::Sum => ("sum", "sum"),
        Operation::Average => ("avg", "average"),
        Operation::Min => ("min", "min"),
        Operation::Max => ("max", "max"),
        Operation::Distinct => {
            return (format!("count(DISTINCT {value} COLLATE NOCASE)"), format!("distinct({name})"));
        }
        Operation::Count | Operation::List => return (format!("count({value})"), "count".into()),
    };
    (format!("{function}({value})"), format!("{word}({name})"))
}

fn split<'t>(fields: &[Field], text: &'t str) -> Vec<&'t str> {
    if view::named(fields, text).is_some() {
        vec![text]
    } else {
        text.split([',', '，', '、']).map(str::trim).collect()
    }
}
