//! Lists how two tables differ. The order of their rows and of their columns does not count.
//!
//! Each row of the result is `change`, `key`, `column`, `before`, `after`. A row or a column that only
//! one table has is `added` or `removed`, and a cell that differs is `changed`.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::database::Database;
use super::view::{self, Field};
use super::{Answer, Query, Show, choose, shown};
use crate::table::Holds;
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Comparison {
    pub sheets: [Option<String>; 2],
    /// The column that tells which rows belong together. By default it is found.
    pub key: Option<String>,
}

type Row = Vec<String>;

pub fn run(database: &Database, comparison: &Comparison, query: &Query) -> Result<Answer> {
    let old = choose::table(database, 0, comparison.sheets[0].as_deref())?;
    let new = choose::table(database, query.files.len() - 1, comparison.sheets[1].as_deref())?;
    if old.source == new.source {
        return Err(Error::Unfit("Both are the same sheet. Name two files, or two sheets.".into()));
    }
    let (old_fields, new_fields) = (old.fields("t"), new.fields("t"));
    let twin = |field: &Field, others: &[Field]| {
        let name = &field.column.name;
        others
            .iter()
            .position(|other| other.column.name == *name)
            .or_else(|| others.iter().position(|other| view::bare(&other.column.name) == view::bare(name)))
    };
    let pairs = old_fields
        .iter()
        .filter_map(|field| Some((field.clone(), new_fields[twin(field, &new_fields)?].clone())));
    let (shared, twins): (Vec<Field>, Vec<Field>) = pairs.unzip();
    if shared.is_empty() {
        let (one, other) = (view::names(&old_fields), view::names(&new_fields));
        return Err(Error::Unfit(format!(
            "They have no column in common. One has {one}, and the other {other}."
        )));
    }
    let (before, after) = (rows(database, &shared)?, rows(database, &twins)?);
    let key = match &comparison.key {
        Some(name) => twin(&view::find(&shared, name)?, &shared).into_iter().collect(),
        None => key(&shared, &before, &after),
    };

    let mut changes: Vec<Vec<Value>> = Vec::new();
    for (change, fields, others) in
        [("removed", &old_fields, &new_fields), ("added", &new_fields, &old_fields)]
    {
        let lone = fields.iter().filter(|field| twin(field, others).is_none());
        changes.extend(lone.map(|field| [change, "", &field.column.name, "", ""].map(Value::from).into()));
    }
    let label = |row: &Row| key.iter().map(|place| &*row[*place]).collect::<Vec<_>>().join(" / ");
    let whole = |row: &Row| row.join(" | ");
    let (before, after) = unmatched(&before, &after);
    let mut waiting: HashMap<String, VecDeque<usize>> = HashMap::new();
    after.iter().enumerate().for_each(|(place, row)| waiting.entry(label(row)).or_default().push_back(place));
    let mut paired = HashSet::new();
    for row in before {
        let partner = waiting.get_mut(&label(row)).filter(|_| !key.is_empty()).and_then(VecDeque::pop_front);
        let Some(partner) = partner else {
            changes.push(["removed", &label(row), "", &whole(row), ""].map(Value::from).into());
            continue;
        };
        paired.insert(partner);
        let cells =
            shared.iter().zip(row.iter().zip(after[partner])).filter(|(_, (one, other))| one != other);
        changes.extend(cells.map(|(field, (one, other))| {
            vec![json!("changed"), json!(label(row)), json!(field.column.name), json!(one), json!(other)]
        }));
    }
    let added = after.iter().enumerate().filter(|(place, _)| !paired.contains(place));
    changes.extend(added.map(|(_, row)| ["added", &label(row), "", "", &whole(row)].map(Value::from).into()));

    changes.retain(|_| query.show == Show::Result);
    let key_name = key.iter().map(|place| &*shared[*place].column.name).collect::<Vec<_>>().join(" / ");
    let mut columns: Vec<String> = ["change", "key", "column", "before", "after"].map(Into::into).into();
    if !key.is_empty() {
        columns[1] = format!("key ({key_name})");
    }
    let names = |fields: &[Field]| fields.iter().map(|field| field.column.name.clone()).collect();
    Ok(Answer {
        columns,
        total: changes.len() as u64,
        rows: changes.into_iter().skip(query.offset as usize).take(query.limit as usize).collect(),
        tables: vec![database.used(&old, names(&shared)), database.used(&new, names(&twins))],
        ..Answer::default()
    })
}

/// A cell that is not of its column's kind is compared as it was written.
fn rows(database: &Database, fields: &[Field]) -> Result<Vec<Row>> {
    let cell = |field: &Field| match field.column.uncalculated {
        0 => Ok(field.stored.clone()),
        _ => Ok(format!("coalesce({}, {})", field.value()?, field.stored)),
    };
    let cells = fields.iter().map(cell).collect::<Result<Vec<_>>>()?.join(", ");
    let answer =
        database.fetch(&format!("SELECT {cells} FROM {} AS t", fields[0].table.source), 0, u64::MAX)?;
    Ok(answer.rows.iter().map(|row| row.iter().map(|cell| shown(cell).trim().into()).collect()).collect())
}

/// The rows of each that the other does not have just so. A row that is there twice counts twice.
fn unmatched<'a>(before: &'a [Row], after: &'a [Row]) -> (Vec<&'a Row>, Vec<&'a Row>) {
    let without = |rows: &'a [Row], others: &'a [Row]| {
        let mut counts: HashMap<&Row, usize> = HashMap::new();
        others.iter().for_each(|row| *counts.entry(row).or_default() += 1);
        rows.iter()
            .filter(|row| counts.get_mut(row).filter(|count| **count > 0).map(|count| *count -= 1).is_none())
            .collect()
    };
    (without(before, after), without(after, before))
}

/// The column, or the first few together, that nearly no two rows share and that both tables agree on most.
/// Amounts are never a key, nor are numbers that only count the rows, which shift when one is put in.
fn key(fields: &[Field], before: &[Row], after: &[Row]) -> Vec<usize> {
    let counts_rows = |place: usize| {
        [before, after]
            .iter()
            .all(|rows| rows.iter().zip(1..).all(|(row, number)| row[place] == number.to_string()))
    };
    let is_label = |place: &usize| fields[*place].column.holds != Holds::Figures || *place == 0;
    let (counters, labels): (Vec<usize>, Vec<usize>) =
        (0..fields.len()).filter(is_label).partition(|place| counts_rows(*place));
    let values = |rows: &[Row], key: &[usize]| {
        let all: HashSet<Row> =
            rows.iter().map(|row| key.iter().map(|place| row[*place].clone()).collect()).collect();
        (all.len() * 10 >= rows.len() * 9).then_some(all)
    };
    let agreement = |key: &Vec<usize>| {
        Some(values(before, key)?.intersection(&values(after, key)?).count()).filter(|shared| *shared > 0)
    };
    let singles = labels.iter().map(|place| vec![*place]).filter_map(|key| Some((agreement(&key)?, key)));
    let best = singles.min_by_key(|(shared, _)| std::cmp::Reverse(*shared)).map(|(_, key)| key);
    let mut others = (2..=labels.len().min(3))
        .map(|count| labels[..count].to_vec())
        .chain(counters.iter().map(|place| vec![*place]));
    best.or_else(|| others.find(|key| agreement(key).is_some())).unwrap_or_default()
}
