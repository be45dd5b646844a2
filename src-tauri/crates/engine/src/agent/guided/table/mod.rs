//! Answers from tables. The model says what to compute, code checks that against the request, the
//! table tool computes it, and code words the result, so no figure ever passes through the model.

mod carry;
mod check;
mod columns;
mod ground;
mod named;
mod parts;
mod plan;
mod select;
mod shape;
mod sheets;
mod view;
mod wording;

use std::sync::LazyLock;

use deskhand_documents::query::Operation;
use regex::Regex;

pub use self::carry::carried;
use self::named::Mention;
use self::view::View;
use super::catalog::{Catalog, Item, LIKELY};
use super::follow_up::Request;
use super::{End, Finding, Guide, Step, rank};
use crate::mentions::{figures, pattern, periods};
use crate::model::odds::Token;

static SCALED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([0-9]+(?:\.[0-9]+)?) ?(k(?-u:\b)|m(?-u:\b)|million|千|万|亿)"));

/// The request asks who or what comes first, which no lone count or total can answer.
static RANKS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:who|which)(?-u:\b)[^.?]*(?-u:\b)(?:most|least|(?:high|low|bigg|larg|few)est)(?-u:\b)|[谁哪][^，。？]*最[多少高低大小]",
    )
});

static BOUND: LazyLock<Regex> = LazyLock::new(|| pattern("at (?:least|most)|最[多少] ?[0-9]"));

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
            let (core, sheets) = (self.run.core.clone(), sheets::of(item, &request.rest));
            let view = View::open(&core, catalog, item, sheets.names, &request.rest, &left);
            let mut view = self.run.asking().unless_stopped(view).await?;
            columns::narrow(&mut view, &request.rest);
            left.retain(|other| view.join.as_ref().is_none_or(|join| join.item.id != other.id));
            findings.extend(self.query_one(&view, sheets.is_open, request).await?);
        }
        Ok(findings)
    }

    /// The words of a request point to the list in which a value stands, when it is about the entries of
    /// another table that are looked up in that list.
    async fn ledger_of<'a>(
        &self,
        catalog: &'a Catalog,
        list: &Item,
        request: &Request,
    ) -> Step<Option<&'a Item>> {
        let favourite = catalog.choices().filter(|item| request.favourite.as_ref() == Some(&item.id));
        let ledgers: Vec<&Item> =
            favourite.chain(rank::also_named(catalog.choices(), list, request)).collect();
        for item in ledgers.into_iter().filter(|item| item.rows() > list.rows()) {
            let view =
                View::open(&self.run.core, catalog, item, view::sheets(item), &request.rest, &[list]).await;
            if view.is_ok_and(|view| view.join.is_some_and(|join| join.item.id == list.id)) {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    /// `is_open` says that the request may mean any one of the view's sheets.
    async fn query_one(
        &mut self,
        view: &View<'_>,
        is_open: bool,
        request: &Request,
    ) -> Step<Option<Finding>> {
        let mentions = named::values(view, request);
        let dated = named::periods(view, request, jiff::ZonedDateTime::now().date());
        let for_period = &view.for_period;
        let names_a_row = |mention: &Mention| {
            mention.is_sure && view.field(&mention.column).is_some_and(|field| !field.repeats)
        };
        // A row and a column are named, which leaves the model nothing to say.
        let (statement, odds) = match &for_period[..] {
            [first, ..] if matches!(&mentions[..], [only] if names_a_row(only)) => {
                (format!("SELECT SUM({first}) FROM t"), Vec::new())
            }
            _ => self.statement(view, &mentions, dated.is_some(), request).await?,
        };
        if statement == "NONE" {
            return Ok(None);
        }
        let mut select = select::parse(&statement).ok_or(End::Free(None))?;
        if check::is_foreign(&select, view, &request.rest) {
            return Ok(None);
        }
        self.ground(&mut select, view, &mentions, request, &odds).await?;
        let is_one_sum = select.group.is_none() && matches!(select.aggregate, Some((Operation::Sum, _)));
        if is_one_sum && !for_period.is_empty() {
            return self.by_column(view, select, for_period, request).await.map(Some);
        }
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
        if is_open && select.aggregate.is_some() && select.group.is_none() {
            return self.by_sheet(view, select, field, &periods, request).await.map(Some);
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

    /// The model is not told of a period, which code applies.
    async fn statement(
        &self,
        view: &View<'_>,
        mentions: &[Mention],
        is_dated: bool,
        request: &Request,
    ) -> Step<(String, Vec<Token>)> {
        let hint = |mention: &Mention| {
            format!(
                "{} {} '{}'",
                mention.column,
                mention.operator(),
                mention.values[0].replace(['\'', '"'], " ")
            )
        };
        let hints = mentions.iter().map(hint).collect::<Vec<_>>().join(", ");
        let hints = if hints.is_empty() { hints } else { format!("Named: {hints}\n") };
        let asked = if is_dated { periods::without_phrases(&request.rest) } else { request.rest.clone() };
        let task = format!("{}\n{hints}SQL: {}", view.describe(), asked.trim());
        let amounts = amounts(&periods::without(&request.rest));
        self.weighing(
            task,
            &select::grammar(view, &amounts, RANKS.is_match(&BOUND.replace_all(&request.latest, ""))),
        )
        .await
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
    figures::of(request)
        .into_iter()
        .chain(scaled)
        .chain(figures::percentages(request).concat())
        .take(12)
        .collect()
}
