//! Runs a checked query through the table tool, so that it has the usual trace and working.

use deskhand_documents::query::Operation;
use deskhand_protocol::{Fault, QueryResult};
use jiff::civil::Date;
use serde_json::json;

use super::select::{PARTS_OF_DATES, Select, Test};
use super::view::{Field, View};
use crate::agent::guided::{Guide, Step};
use crate::mentions::periods::Period;

impl Guide<'_> {
    /// The periods are those of `dates`.
    pub(super) async fn compute(
        &mut self,
        view: &View<'_>,
        select: &Select,
        dates: Option<&Field>,
        periods: &[Period],
    ) -> Step<QueryResult> {
        let name = |alias: &str| match (
            view.field(alias),
            dates.or(view.fields.iter().find(|field| field.is_date())),
        ) {
            (None, Some(dates)) if PARTS_OF_DATES.contains(&alias) => {
                format!("{alias}({})", dates.column.name)
            }
            (field, _) => field.map_or(alias, |field| &field.column.name).into(),
        };
        let mut filter: Vec<String> =
            select.tests.iter().map(|test| written(&name(&test.column), test)).collect();
        let spans: Vec<String> = dates
            .iter()
            .flat_map(|dates| periods.iter().map(|period| span(&dates.column.name, period)))
            .collect();
        filter.extend(match &spans[..] {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(format!("({})", several.join(" or "))),
        });
        let (operation, column) = select.aggregate.clone().unwrap_or((Operation::List, select.order.clone()));
        let mut group_by = select.group.as_deref().map(name);

        let mut rests_on = select
            .tests
            .iter()
            .map(|test| &test.column)
            .chain(&select.columns)
            .chain(&select.group)
            .chain(&column);
        let mut is_joined = rests_on.any(|alias| view.field(alias).is_some_and(|field| field.is_joined))
            || dates.is_some_and(|dates| dates.is_joined);
        // A code means little to people, so what it stands for is shown beside it.
        if let Some((join, key)) = view.join.as_ref().zip(group_by.as_mut())
            && let Some(label) = &join.label
            && *key == join.on.0
        {
            let is_code = view.fields.iter().any(|field| {
                field.column.name == *key
                    && field.values.iter().all(|value| value.contains(|sign: char| sign.is_ascii_digit()))
            });
            if is_code {
                (*key, is_joined) = (format!("{label}, {key}"), true);
            }
        }
        let join = view.join.as_ref().filter(|_| is_joined);
        let other_file = join.map(|join| &join.item.file.shown).filter(|file| **file != view.item.file.shown);
        let arguments = json!({
            "path": view.item.file.shown,
            "sheet": select.sheet.as_ref().or(view.sheet.as_ref()),
            "operation": operation,
            "column": column.as_deref().map(name),
            "where": Some(filter.join(" and ")).filter(|filter| !filter.is_empty()),
            "group_by": group_by,
            "top": select.top,
            "join": other_file,
            "join_sheet": join.and_then(|join| join.sheet.as_ref()),
            "on": join.map(|join| format!("{} = {}", join.on.0, join.on.1)),
        });
        let call = self.call("query_table", arguments, 1000).await?;
        Ok(call.query.ok_or_else(Fault::internal)?)
    }
}

fn written(column: &str, test: &Test) -> String {
    let quoted =
        |value: &String| if value.contains('\'') { format!("\"{value}\"") } else { format!("'{value}'") };
    match (&test.values[..], test.operator.as_str()) {
        ([only], operator) if only.parse::<f64>().is_ok() => format!("{column} {operator} {only}"),
        ([only], operator) => format!("{column} {operator} {}", quoted(only)),
        (several, operator) => {
            let list = several.iter().map(quoted).collect::<Vec<_>>().join(", ");
            format!("{column} {} ({list})", if operator == "=" { "in" } else { "not in" })
        }
    }
}

fn span(column: &str, period: &Period) -> String {
    let ends = [(">=", period.first), ("<=", period.last)]
        .into_iter()
        .filter(|(_, day)| ![Date::MIN, Date::MAX].contains(day));
    ends.map(|(operator, day)| format!("{column} {operator} {day}")).collect::<Vec<_>>().join(" and ")
}
