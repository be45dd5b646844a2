//! A query's answer, for the model and for the chat.

use deskhand_documents::query::{Answer, Ask, Operation, shown};
use deskhand_protocol::{Chart, QueryResult, Table, Text};
use serde_json::Value;

use crate::documents::wording::{self, counted};
use crate::documents::working;
use crate::reach::Place;
use crate::tools::{Output, excerpt};

/// The user sees the table itself, so the model needs only enough to talk about it.
const ROWS_FOR_MODEL: usize = 30;
/// A longer query would bury the rest of its source. It is on the call's card.
const SQL_SHOWN: usize = 400;

pub fn report(answer: Answer, ask: &Ask, files: &[Place], room: usize) -> Output {
    let names: Vec<String> = files.iter().map(|file| file.shown.clone()).collect();
    let mut lines = working::lines(&answer, &names);
    let unit = answer
        .working
        .as_ref()
        .and_then(|working| working.unit.clone())
        .filter(|unit| unit != "%" && !unit.contains(" / "));
    let with_unit = |figure: &Value| {
        format!("{} {}", shown(figure), unit.as_deref().unwrap_or_default()).trim().to_owned()
    };
    let row = |cells: &Vec<Value>| cells.iter().map(shown).collect::<Vec<_>>().join(" | ");

    let (result, summary) = match (&answer.columns[..], &answer.rows[..]) {
        ([_], [only]) if only[0].is_null() => {
            ("No row has a value for this.".into(), counted(0, "row", "行"))
        }
        ([name], [only]) => (
            format!("{name} = {}", with_unit(&only[0])),
            Text::verbatim(format!("= {}", excerpt(&with_unit(&only[0])))),
        ),
        (columns, rows) => {
            let given = &rows[..rows.len().min(if room == usize::MAX { usize::MAX } else { ROWS_FOR_MODEL })];
            let mut text = std::iter::once(columns.join(" | "))
                .chain(given.iter().map(row))
                .collect::<Vec<_>>()
                .join("\n");
            text.extend(
                (given.len() as u64 != answer.total || rows.is_empty())
                    .then(|| format!("\n[{} of {} rows shown.]", given.len(), answer.total)),
            );
            (text, counted(answer.total, "row", "行"))
        }
    };
    let text =
        format!("{result}\n[{}.]", lines.iter().map(|line| line.en.as_str()).collect::<Vec<_>>().join(". "));
    let is_one_of_several =
        matches!(ask, Ask::Plan(plan) if plan.sheet.is_none()) && answer.tables[0].has_others_like_it;
    let text = text
        + if is_one_of_several {
            "\n[This is one sheet. For every sheet like it, use sheet \"all\".]"
        } else {
            ""
        };
    let computed = match ask {
        Ask::Sql(sql) if sql.len() <= SQL_SHOWN => sql.clone(),
        _ if answer.columns.len() == 1 => result,
        _ => answer.columns.iter().take(4).cloned().collect::<Vec<_>>().join(", "),
    };
    lines.insert(0, Text::verbatim(computed));
    let detail = Text { en: join(&lines, |line| &line.en, "; "), zh: join(&lines, |line| &line.zh, "；") };
    let sources = answer
        .tables
        .iter()
        .map(|used| wording::source(&files[used.file], detail.clone(), used.shape.part))
        .collect();

    let left_out: u64 = answer.tables.iter().map(|used| used.shape.left_out.len() as u64).sum();
    let query = QueryResult {
        chart: chart(&answer, ask),
        unit,
        working: lines,
        rows_used: answer.working.as_ref().map(|working| working.rows_used),
        rows_left_out: left_out + answer.working.as_ref().map_or(0, |working| working.rows_without_value),
        table: Table { columns: answer.columns, rows: answer.rows, total: answer.total },
    };
    Output { sources, query: Some(query), ..Output::new(text, summary) }
}

fn join(lines: &[Text], language: impl Fn(&Text) -> &String, gap: &str) -> String {
    lines.iter().map(|line| language(line).as_str()).collect::<Vec<_>>().join(gap)
}

fn chart(answer: &Answer, ask: &Ask) -> Option<Chart> {
    let is_figure = |cell: &Value| cell.is_number() || cell.is_null();
    let is_series = (2..=5).contains(&answer.columns.len())
        && answer.rows.iter().all(|row| row[1..].iter().all(is_figure));
    let is_grouped = answer.working.as_ref().is_none_or(|working| working.groups.len() == 1);
    let is_by_time = answer.working.as_ref().is_some_and(|working| working.is_by_time);
    let are_shares =
        matches!(ask, Ask::Plan(plan) if plan.operation == Operation::Count && plan.top.is_none());
    match answer.total {
        _ if !is_series || !is_grouped => None,
        3..=200 if is_by_time && matches!(ask, Ask::Plan(plan) if plan.top.is_none()) => Some(Chart::Line),
        2..=6 if are_shares => Some(Chart::Pie),
        3..=30 => Some(Chart::Bar),
        _ => None,
    }
}
