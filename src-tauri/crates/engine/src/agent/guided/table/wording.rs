//! Words a query's result. It always says which rows it is about, so that a wrong reading of the
//! request can be seen at a glance.

use deskhand_documents::query::{Operation, shown};
use deskhand_documents::table::Holds;
use deskhand_protocol::{QueryResult, Text, text};
use jiff::civil::Date;
use serde_json::Value;

use super::select::Select;
use super::view::View;
use crate::agent::guided::follow_up::Request;
use crate::agent::guided::{Finding, Guide, Step};
use crate::mentions::figures::readable;
use crate::mentions::periods::Period;
use crate::mentions::words;

/// The chat shows the whole table beside the answer.
const ROWS_WORDED: usize = 12;
const LIST_CHARACTERS: usize = 480;

impl Guide<'_> {
    pub(super) async fn word(
        &mut self,
        view: &View<'_>,
        select: &Select,
        periods: &[Period],
        request: &Request,
        result: QueryResult,
    ) -> Step<Finding> {
        let (scope, table) = (self.scope(view, select, periods), &result.table);
        if result.rows_used == Some(0) && !matches!(select.aggregate, Some((Operation::Count, _))) {
            let file = &view.item.file.shown;
            return Err(self.say(text!(
                "I could not find any such row in {file}{scope}.",
                "在 {file} 中没有找到符合条件的记录{scope}。"
            )));
        }
        if select.aggregate.is_none() {
            return self.word_rows(view, select, &scope, request, result);
        }
        let figure = |row: &Vec<Value>| row.last().and_then(Value::as_f64);
        if select.group.is_some() {
            let label =
                |row: &Vec<Value>| row[..row.len() - 1].iter().map(shown).collect::<Vec<_>>().join(", ");
            let rows = table.rows.iter().take(ROWS_WORDED).map(|row| (label(row), figure(row))).collect();
            let more = table.total.saturating_sub(ROWS_WORDED as u64);
            return self.word_groups(view, select, periods, rows, more, result.unit.as_deref()).await;
        }
        let figure = table.rows.first().and_then(figure);
        let (name, amount) = (self.name(view, select), amount(figure, result.unit.as_deref()));
        let text = self.worded(text!("{name}: {amount}{scope}", "{name}：{amount}{scope}"));
        Ok(Finding { whole: None, text, figure, essentials: figure.map(readable).into_iter().collect() })
    }

    pub(super) async fn word_groups(
        &mut self,
        view: &View<'_>,
        select: &Select,
        periods: &[Period],
        rows: Vec<(String, Option<f64>)>,
        more: u64,
        unit: Option<&str>,
    ) -> Step<Finding> {
        let (name, scope) = (self.name(view, select), self.scope(view, select, periods));
        let essentials = rows
            .iter()
            .flat_map(|(label, figure)| [label.split(", ").next().map(Into::into), figure.map(readable)])
            .flatten()
            .collect();
        if let [(label, figure)] = &rows[..] {
            let amount = amount(*figure, unit);
            let text =
                self.worded(text!("{label}. {name}: {amount}{scope}", "{label}，{name}：{amount}{scope}"));
            return Ok(Finding { whole: None, text, figure: *figure, essentials });
        }
        let mut text = self.worded(text!("{name}{scope}:", "{name}{scope}："));
        text.extend(rows.iter().map(|(label, figure)| format!("\n- {label}: {}", amount(*figure, unit))));
        text.extend((more > 0).then(|| self.worded(text!("\n- and {more} more", "\n- 另有 {more} 项"))));
        if let [(one, Some(first)), (other, Some(second))] = &rows[..]
            && first != second
        {
            let higher = if first > second { one } else { other };
            let gap = amount(
                self.evaluate(&format!("{} - {}", first.max(*second), first.min(*second))).await?.1,
                unit,
            );
            text += &self.worded(text!("\n\n{higher} is higher by {gap}.", "\n\n{higher}更高，多 {gap}。"));
            if matches!(select.aggregate, Some((Operation::Sum | Operation::Count, _))) {
                let both = amount(self.evaluate(&format!("{first} + {second}")).await?.1, unit);
                text += &self.worded(text!(" Together they make {both}.", "两者合计 {both}。"));
            }
        }
        Ok(Finding { whole: None, text, figure: None, essentials })
    }

    fn word_rows(
        &self,
        view: &View<'_>,
        select: &Select,
        scope: &str,
        request: &Request,
        result: QueryResult,
    ) -> Step<Finding> {
        let (table, terms) = (&result.table, words::telling(&request.rest));
        let identifies = |alias: &String| {
            select
                .tests
                .iter()
                .any(|test| test.column == *alias && test.operator == "=" && test.values.len() == 1)
        };
        // Two rows under what is nearly always one thing's name are two things of one name.
        let rows = view.item.rows();
        let are_namesakes = (2..=3).contains(&table.total)
            && select.top.is_none()
            && view.fields.iter().any(|field| {
                identifies(&field.alias) && !field.is_joined && field.values.len() as u64 * 10 >= rows * 7
            });
        let is_whole = select.columns.is_empty() || select.top.is_some() || are_namesakes;
        let is_wanted = |(place, field): &(usize, &super::view::Field)| {
            let is_asked = select.columns.contains(&field.alias)
                || (!identifies(&field.alias) && !words::found_in(&terms, &field.column.name).is_empty());
            is_asked || (!field.is_joined && (is_whole || (*place == 0 && table.total > 1)))
        };
        let cell = |row: &Vec<Value>, (_, field): (usize, &super::view::Field)| {
            let cell = &row[table.columns.iter().position(|name| *name == field.column.name)?];
            let figure = cell.as_f64().filter(|_| field.column.holds == Holds::Figures);
            let written = figure
                .map_or_else(|| shown(cell), |figure| amount(Some(figure), field.column.unit.as_deref()));
            Some((field.column.name.clone(), written, figure)).filter(|(_, written, _)| !written.is_empty())
        };
        let cells = |row: &Vec<Value>| {
            view.fields
                .iter()
                .enumerate()
                .filter(is_wanted)
                .filter_map(|field| cell(row, field))
                .collect::<Vec<_>>()
        };
        let line = |row: &Vec<Value>| {
            cells(row)
                .iter()
                .map(|(name, written, _)| format!("{name}: {written}"))
                .collect::<Vec<_>>()
                .join("; ")
        };
        let chosen = |row: &Vec<Value>| {
            cells(row)
                .into_iter()
                .filter(|(name, ..)| {
                    select
                        .columns
                        .iter()
                        .any(|alias| view.field(alias).is_some_and(|field| field.column.name == *name))
                })
                .map(|(name, written, _)| format!("{name}: {written}"))
                .collect::<Vec<_>>()
                .join("; ")
        };
        let all_agree = !is_whole
            && table.total > 1
            && table.total == table.rows.len() as u64
            && table.rows.iter().all(|row| chosen(row) == chosen(&table.rows[0]));
        if all_agree
            && !select
                .columns
                .iter()
                .any(|alias| view.field(alias).is_some_and(super::view::Field::is_amount))
        {
            let text = chosen(&table.rows[0]);
            return Ok(Finding { whole: None, essentials: Vec::new(), text: text + scope, figure: None });
        }
        if let [only] = &table.rows[..] {
            let figures: Vec<f64> = cells(only).iter().filter_map(|(.., figure)| *figure).collect();
            let essentials = cells(only)
                .into_iter()
                .map(|(_, written, figure)| figure.map_or(written, readable))
                .collect();
            let line = Some(line(only))
                .filter(|line| !line.is_empty())
                .unwrap_or_else(|| self.worded(text!("That cell is empty", "该单元格为空")));
            return Ok(Finding {
                whole: None,
                text: format!("{line}{scope}"),
                figure: figures.first().copied().filter(|_| figures.len() == 1),
                essentials,
            });
        }
        let (count, mut list, mut listed) = (table.total, String::new(), 0);
        for row in &table.rows {
            if listed > 0 && list.chars().count() + line(row).chars().count() > LIST_CHARACTERS {
                break;
            }
            (list, listed) = (format!("{list}\n- {}", line(row)), listed + 1);
        }
        if are_namesakes {
            return Err(self.say(text!(
                "Which one do you mean? {count} rows fit:{list}",
                "请问你指的是哪一个？有 {count} 条记录相符：{list}"
            )));
        }
        let more = if count > listed { "\n- …" } else { "" };
        let text =
            self.worded(text!("{count} rows{scope}:{list}{more}", "共 {count} 条记录{scope}：{list}{more}"));
        Ok(Finding { whole: None, essentials: vec![list], text, figure: None })
    }

    fn name(&self, view: &View<'_>, select: &Select) -> String {
        let (operation, alias) = select.aggregate.clone().unwrap_or_default();
        let alias = alias.unwrap_or_default();
        let column = view.field(&alias).map_or(&alias, |field| &field.column.name);
        self.worded(match operation {
            Operation::Sum => text!("Total {column}", "{column}合计"),
            Operation::Average => text!("Average {column}", "{column}平均值"),
            Operation::Min => text!("Lowest {column}", "{column}最小值"),
            Operation::Max => text!("Highest {column}", "{column}最大值"),
            Operation::Distinct => text!("Number of different {column}", "不同{column}的个数"),
            Operation::Count | Operation::List => text!("Count", "记录数"),
        })
    }

    fn scope(&self, view: &View<'_>, select: &Select, periods: &[Period]) -> String {
        let sheet = select
            .sheet
            .as_ref()
            .or(view.sheet.as_ref())
            .into_iter()
            .filter(|_| view.item.shapes().len() > 1);
        let tests =
            select.tests.iter().filter(|test| Some(&test.column) != select.group.as_ref()).map(|test| {
                let column = view.field(&test.column).map_or(&test.column, |field| &field.column.name);
                format!("{column} {} {}", test.operator.replace("!=", "≠"), test.values.join(" / "))
            });
        let parts: Vec<String> = sheet
            .map(|sheet| self.worded(text!("sheet {sheet}", "工作表 {sheet}")))
            .chain(tests)
            .chain(periods.iter().map(|one| self.worded(period(one))))
            .collect();
        let (en, zh) = (parts.join(", "), parts.join("，"));
        if parts.is_empty() { String::new() } else { self.worded(text!(" ({en})", "（{zh}）")) }
    }
}

pub fn period(period: &Period) -> Text {
    let Period { first, last, .. } = *period;
    let (year, month) = (first.year(), first.month());
    let is_whole = first.day() == 1 && last == last.last_of_month() && last.year() == year;
    match (is_whole, last.month() - month + 1) {
        _ if first == Date::MIN => text!("up to {last}", "截至 {last}"),
        _ if last == Date::MAX => text!("from {first}", "自 {first} 起"),
        _ if first == last => Text::verbatim(first.to_string()),
        (true, 1) => Text { en: first.strftime("%B %Y").to_string(), zh: format!("{year}年{month}月") },
        (true, 3) if month % 3 == 1 => {
            let quarter = month / 3 + 1;
            text!("Q{quarter} {year}", "{year}年第{quarter}季度")
        }
        (true, 12) => text!("{year}", "{year}年"),
        _ => text!("{first} to {last}", "{first} 至 {last}"),
    }
}

fn amount(figure: Option<f64>, unit: Option<&str>) -> String {
    match (figure, unit) {
        (None, _) => "–".into(),
        (Some(share), Some("%")) => format!("{}%", readable((share * 1e10).round() / 1e8)),
        (Some(figure), unit) => format!("{} {}", readable(figure), unit.unwrap_or_default()).trim().into(),
    }
}
