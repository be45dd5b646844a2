//! Answers from tables. The model says what to compute, code checks that against the request, the
//! table tool computes it, and code words the result, so no figure ever passes through the model.

mod carry;
mod check;
mod named;
mod plan;
mod select;
mod shape;
mod view;
mod wording;

use std::sync::LazyLock;

use deskhand_documents::query::Operation;
use jiff::civil::Date;
use regex::Regex;

pub use self::carry::carried;
use self::view::View;
use super::catalog::{Catalog, Item, LIKELY};
use super::follow_up::Request;
use super::{End, Finding, Guide, Step, rank};
use crate::mentions::{figures, pattern, periods, words};

static SCALED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([0-9]+(?:\.[0-9]+)?) ?(k(?-u:\b)|m(?-u:\b)|million|千|万|亿)"));

static ALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(?:all|every|across)(?-u:\b)|所有|全部"));

impl Guide<'_> {
    pub(super) async fn query(
        &mut self,
        catalog: &Catalog,
        request: &Request,
        items: &[&Item],
    ) -> Step<Vec<Finding>> {
        let mut left = items.to_vec();
        if let [only] = items {
            left.extend(self.ledger_of(catalog, only, request).await?);
        }
        left.sort_by_key(|item| item.rows());
        let mut findings = Vec::new();
        while let Some(item) = left.pop() {
            let (core, sheet) = (self.run.core.clone(), self.sheet(catalog, item, request).await?);
            let view = View::open(&core, catalog, item, sheet, &request.rest, &left);
            let view = self.run.asking().unless_stopped(view).await?;
            left.retain(|other| view.join.as_ref().is_none_or(|join| join.item.id != other.id));
            findings.extend(self.query_one(&view, request).await?);
        }
        Ok(findings)
    }

    /// The model tends to pick the list in which a value stands, when the request is about the entries of
    /// another table that are looked up in that list.
    async fn ledger_of<'a>(
        &self,
        catalog: &'a Catalog,
        list: &Item,
        request: &Request,
    ) -> Step<Option<&'a Item>> {
        for item in
            rank::also_named(catalog.choices(), list, request).filter(|item| item.rows() > list.rows())
        {
            let view =
                View::open(&self.run.core, catalog, item, view::sheets(item), &request.rest, &[list]).await;
            if view.is_ok_and(|view| view.join.is_some_and(|join| join.item.id == list.id)) {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    /// Sheets for periods are one table. Of other like sheets, the request may mean only one.
    async fn sheet(&self, catalog: &Catalog, item: &Item, request: &Request) -> Step<Option<String>> {
        let names: Vec<&str> = item.shapes().iter().map(|shape| shape.name.as_str()).collect();
        let period = |text: &str| {
            periods::of(&format!("in {text}"), Date::ZERO, |_| 1)
                .first()
                .map(|one| (one.first.month(), one.last.month()))
        };
        let has_dates = item.shapes()[0]
            .columns
            .iter()
            .any(|column| column.holds == deskhand_documents::table::Holds::Dates);
        let are_periods = names.iter().all(|name| period(name).is_some());
        let asked = words::of(&request.rest);
        let is_named = |name: &&str| match are_periods {
            true => {
                !has_dates
                    && periods::of(&request.rest, Date::ZERO, |_| 1).iter().any(|asked| {
                        period(name).is_some_and(|(first, last)| {
                            asked.first.month() <= first && last <= asked.last.month()
                        })
                    })
            }
            false => words::names(&asked, name).is_some(),
        };
        let named: Vec<&str> = names.iter().copied().filter(is_named).collect();
        if names.len() == 1 || (named.is_empty() && (are_periods || ALL.is_match(&request.rest))) {
            return Ok(view::sheets(item));
        }
        if !named.is_empty() {
            return Ok(Some(named.join(", ")));
        }
        // One person or thing is looked for wherever it is.
        let all = View::open(&self.run.core, catalog, item, view::sheets(item), &request.rest, &[]).await?;
        if named::values(&all, request)
            .iter()
            .any(|mention| all.field(&mention.column).is_some_and(|field| !field.repeats))
        {
            return Ok(all.sheet);
        }
        let options: Vec<&str> = ["all sheets"].into_iter().chain(names.iter().copied()).collect();
        Ok(match self.pick(&options, &request.text).await? {
            0 => view::sheets(item),
            place => Some(options[place].into()),
        })
    }

    async fn query_one(&mut self, view: &View<'_>, request: &Request) -> Step<Option<Finding>> {
        let mentions = named::values(view, request);
        let dated = named::periods(view, request, jiff::ZonedDateTime::now().date());
        let mut hints: Vec<String> = mentions
            .iter()
            .map(|mention| {
                format!(
                    "{} {} '{}'",
                    mention.column,
                    mention.operator(),
                    mention.values[0].replace(['\'', '"'], " ")
                )
            })
            .collect();
        hints.extend(dated.iter().map(|(_, periods)| {
            format!(
                "period = '{}'",
                wording::period(&periods[0]).en.split([' ', '-']).next().unwrap_or_default()
            )
        }));
        let hints = if hints.is_empty() { String::new() } else { format!("Named: {}\n", hints.join(", ")) };

        let task = format!("{}\n{hints}SQL: {}", view.describe(), request.rest.trim());

        let amounts = amounts(&periods::without(&request.rest));
        let (statement, odds) =
            self.weighing(task, &select::grammar(view, &amounts, dated.is_some())).await?;
        if statement == "NONE" {
            return Ok(None);
        }
        let mut select = select::parse(&statement).ok_or(End::Free(None))?;
        self.ground(&mut select, view, &mentions, request, &odds).await?;
        // A list of every row answers nothing, unless it is the very thing that was asked for.
        let is_everything =
            select.aggregate.is_none() && select.tests.is_empty() && select.top.is_none() && dated.is_none();
        let is_pointed_to = !request.named.is_empty() || view.item.weight(&request.weights) >= 2.0 * LIKELY;
        if is_everything && (statement.contains(" WHERE ") || !is_pointed_to) {
            return Ok(None);
        }
        // Figures that the query has no use for belong to a sum of the user's own.
        let values = select
            .tests
            .iter()
            .flat_map(|test| test.values.clone())
            .chain(select.top.map(|top| top.to_string()));
        let used = figures::of(&values.collect::<Vec<_>>().join(" "));
        let unused =
            figures::of(&periods::without(&request.rest)).into_iter().filter(|figure| !used.contains(figure));
        if unused.count() >= 2 && request.named.is_empty() && !SCALED.is_match(&request.rest) {
            return Ok(None);
        }
        if select.aggregate.is_some() && named::lacks_period(view, &mentions, request) {
            return Ok(None);
        }
        shape::shape(&mut select, view, &mentions, request);

        let (field, periods) = dated.map_or((None, Vec::new()), |(field, periods)| (Some(field), periods));
        let compares_periods = periods.len() > 1
            && select.aggregate.is_some()
            && select.group.as_deref().is_none_or(|group| select::PARTS_OF_DATES.contains(&group));
        if compares_periods {
            (select.group, select.top) = (None, None);
            let mut rows = Vec::new();
            for period in &periods {
                let result = self.compute(view, &select, field, std::slice::from_ref(period)).await?;
                rows.push((
                    self.worded(wording::period(period)),
                    result.table.rows.first().and_then(|row| row[0].as_f64()),
                ));
            }
            return self.word_groups(view, &select, &[], rows, 0, None).await.map(Some);
        }
        let result = self.compute(view, &select, field, &periods).await?;
        // A file gets the whole ranking, where the chat is told only the first.
        if select.group.is_some()
            && select.top.is_some_and(|top| top.abs() == 1)
            && !request.missing.is_empty()
        {
            let best = self.word(view, &select, &periods, request, result).await?;
            select.top = None;
            let all = self.compute(view, &select, field, &periods).await?;
            let all = self.word(view, &select, &periods, request, all).await?;
            return Ok(Some(Finding { whole: Some(all.text), ..best }));
        }
        let amount = select
            .columns
            .iter()
            .filter(|alias| view.field(alias).is_some_and(view::Field::is_amount))
            .collect::<Vec<_>>();
        // A list of amounts is mostly wanted for its total.
        if let ([only], None, None, 2..) = (&amount[..], &select.aggregate, select.top, result.table.total) {
            select.aggregate = Some((Operation::Sum, Some(only.to_string())));
            let total = self.compute(view, &select, field, &periods).await?;
            return self.word(view, &select, &periods, request, total).await.map(Some);
        }
        self.word(view, &select, &periods, request, result).await.map(Some)
    }
}

/// The figures that a filter may compare with.
fn amounts(request: &str) -> Vec<String> {
    let scaled = SCALED.captures_iter(request).filter_map(|found| {
        let scale = match &*found[2].to_lowercase() {
            "k" | "千" => 1e3,
            "万" => 1e4,
            "亿" => 1e8,
            _ => 1e6,
        };
        Some((found[1].parse::<f64>().ok()? * scale).round().to_string())
    });
    figures::of(request).into_iter().chain(scaled).take(12).collect()
}
