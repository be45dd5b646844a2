//! Holds the model's query against the request. Every value that was named is used, and no filter
//! stays for which the request gives no ground. Where the two disagree, the model gets one small
//! question.

use std::sync::LazyLock;

use deskhand_documents::query::Operation;
use deskhand_protocol::text;
use regex::Regex;

use super::named::Mention;
use super::select::{PARTS_OF_DATES, Select, Test};
use super::view::{Field, View};
use crate::agent::guided::follow_up::Request;
use crate::agent::guided::{Guide, Step};
use crate::mentions::{pattern, words};

/// In a table with such a column, a row need not be one thing.
static QUANTITY: LazyLock<Regex> =
    LazyLock::new(|| pattern("qty|quantity|units|pieces|pcs|数量|[件人个台套]数"));

impl Guide<'_> {
    pub(super) async fn ground(
        &self,
        select: &mut Select,
        view: &View<'_>,
        mentions: &[Mention],
        request: &Request,
    ) -> Step<()> {
        let mut tests: Vec<Test> = Vec::new();
        for mut test in std::mem::take(&mut select.tests) {
            let Some(field) = view.field(&test.column) else { continue };
            if field.is_text() {
                test.values = self.grounded(&test, field, view, mentions, request).await?;
            }
            // Any other "above zero" is only the model's habit.
            if !test.values.is_empty()
                && (field.is_text() || test.values != ["0"] || !test.operator.starts_with(['>', '!']))
            {
                add(&mut tests, test);
            }
        }
        for mention in mentions {
            let alike: Vec<&Mention> = mentions.iter().filter(|other| other.span == mention.span).collect();
            let is_used = |one: &&Mention| {
                tests.iter().any(|test| {
                    test.column == one.column
                        && (test.operator != "="
                            || one.values.iter().any(|value| test.values.contains(value)))
                })
            };
            let Some(field) = view.field(&mention.column).filter(|_| !alike.iter().any(is_used)) else {
                continue;
            };
            if mention.is_sure || self.which(request, field, &mention.values).await?.is_some() {
                self.settle(mention, field)?;
                add(
                    &mut tests,
                    Test {
                        column: mention.column.clone(),
                        operator: "=".into(),
                        values: mention.values.clone(),
                    },
                );
            }
        }
        tests.retain(|test| {
            test.operator != "="
                || view.field(&test.column).is_none_or(|field| {
                    !field.is_text()
                        || field.values.len() < 3 && test.values.len() < 2
                        || test.values.len() < field.values.len()
                        || mentions.iter().any(|mention| mention.column == test.column)
                })
        });
        select.tests = tests;
        Ok(())
    }

    /// The values of the test that the request gives ground for, as the table spells them.
    async fn grounded(
        &self,
        test: &Test,
        field: &Field,
        view: &View<'_>,
        mentions: &[Mention],
        request: &Request,
    ) -> Step<Vec<String>> {
        let (mut named, mut inferred) = (Vec::new(), Vec::new());
        for value in &test.values {
            let written = words::of(value);
            let fits = |known: &String| known.eq_ignore_ascii_case(value) || words::of(known) == written;
            let is_meant =
                |mention: &&Mention| mention.values.iter().any(fits) || words::of(&mention.words) == written;
            let is_foreign = || {
                let terms = words::telling(value);
                let is_asked =
                    !terms.is_empty() && words::found_in(&terms, &request.rest).len() == terms.len();
                let is_a_name = !value.is_ascii()
                    || request.rest.contains(value.as_str())
                        && value.starts_with(|sign: char| !sign.is_lowercase());
                is_asked
                    && is_a_name
                    && words::found_in(&terms, &view.own_words()).is_empty()
                    && !mentions.iter().any(|mention| !words::found_in(&terms, &mention.words).is_empty())
                    && crate::mentions::periods::of(value, jiff::civil::Date::ZERO, |_| 1).is_empty()
            };
            match (
                mentions.iter().filter(|mention| mention.column == field.alias).find(is_meant),
                field.values.iter().find(|known| fits(known)),
            ) {
                (Some(mention), _) => {
                    self.settle(mention, field)?;
                    named.extend(mention.values.iter().cloned());
                }
                (None, Some(known))
                    if words::of(&request.rest)
                        .windows(written.len().max(1))
                        .any(|run| run == written && value.len() > 2) =>
                {
                    named.push(known.clone())
                }
                (None, Some(known)) => inferred.push(known.clone()),
                (None, None) if value.is_empty() => named.push(String::new()),
                (None, None) if !field.is_category(6) && is_foreign() => {
                    let (column, file) = (&field.column.name, &view.item.file.shown);
                    return Err(self.say(text!(
                        "I could not find {value} under {column} in {file}.",
                        "在 {file} 的“{column}”中没有找到“{value}”。"
                    )));
                }
                (None, None) => {}
            }
        }
        if !named.is_empty()
            || inferred.is_empty()
            || !field.is_category(12)
            || inferred.len() == field.values.len()
        {
            return Ok(named);
        }
        let is_confirmed = match self.which(request, field, &field.values).await? {
            Some(value) if test.operator == "=" && !inferred.contains(&value) => return Ok(vec![value]),
            answer => answer.is_some(),
        };
        Ok(if is_confirmed { inferred } else { Vec::new() })
    }

    /// The value that the request asks for, if it asks for any.
    async fn which(&self, request: &Request, field: &Field, values: &[String]) -> Step<Option<String>> {
        let listed: Vec<String> = values.iter().map(|value| field.explained(value)).collect();
        let task = format!(
            "Request: {}\nDoes it say which {}? {} or not said",
            request.text,
            field.alias,
            listed.join(", ")
        );
        let options: Vec<&str> = values.iter().map(String::as_str).chain(["not said"]).collect();
        Ok(values.get(self.choose(task, &options).await?).cloned())
    }

    /// Words that fit two people are for the user to settle.
    fn settle(&self, mention: &Mention, field: &Field) -> Step<()> {
        if mention.values.len() == 1 {
            return Ok(());
        }
        let (column, en, zh) =
            (&field.column.name, mention.values.join(" or "), mention.values.join("，还是"));
        Err(self.say(text!(
            "Which do you mean: {en}? More than one {column} fits.",
            "“{column}”中有多个相符的，请问你指的是哪一个：{zh}？"
        )))
    }

    /// Makes the query one that the table tool can run, and asks about what is easily mistaken.
    pub(super) async fn shape(&self, select: &mut Select, view: &View<'_>, request: &Request) -> Step<()> {
        let is_label = |alias: &&String| {
            PARTS_OF_DATES.contains(&alias.as_str())
                || view
                    .field(alias)
                    .is_some_and(|field| field.is_text() && (field.repeats || field.is_joined))
        };
        let is_fixed = |alias: &&String| {
            select
                .tests
                .iter()
                .any(|test| test.column == **alias && test.operator == "=" && test.values.len() == 1)
        };
        let label = select.columns.iter().filter(is_label).find(|alias| !is_fixed(alias)).cloned();
        let several = select
            .tests
            .iter()
            .find(|test| test.operator == "=" && test.values.len() > 1)
            .map(|test| test.column.clone());
        select.group = select.group.take().filter(|group| !is_fixed(&group) || label.is_some());

        let extreme = match &select.aggregate {
            Some((Operation::Max, column)) if select.group.is_none() => {
                column.clone().map(|column| (column, 1))
            }
            Some((Operation::Min, column)) if select.group.is_none() => {
                column.clone().map(|column| (column, -1))
            }
            None => select.order.clone().zip(select.top),
            Some(_) => None,
        };
        if let Some((column, top)) = extreme {
            (select.aggregate, select.order, select.top) = (None, Some(column.clone()), Some(top));
            let label =
                select.group.take().or(label).filter(|_| view.field(&column).is_some_and(Field::is_amount));
            if let Some(label) = label {
                let options = [format!("one single {column}"), format!("the total {column} of each {label}")];
                let task = format!(
                    "Request: {}\nIs it about {}, or about {}?",
                    request.text, options[0], options[1]
                );
                if self.choose(task, &options).await? == 1 {
                    (select.aggregate, select.order, select.group) =
                        (Some((Operation::Sum, Some(column))), None, Some(label));
                }
            }
        } else if select.aggregate.is_some() {
            select.group = select.group.take().or(label).or(several.clone());
            // Of two things that are compared, the user wants both.
            select.top = select.top.filter(|_| select.group.is_some() && select.group != several);
        } else {
            (select.group, select.order, select.top) = (None, None, None);
        }

        let terms = words::telling(&request.rest);
        let is_quantity = |field: &&Field| {
            let is_tested = select.tests.iter().any(|test| test.column == field.alias);
            field.is_amount()
                && !is_tested
                && (QUANTITY.is_match(&field.column.name)
                    || !words::found_in(&terms, &field.column.name).is_empty())
        };
        if let (Some((Operation::Count, _)), Some(field)) =
            (&select.aggregate, view.fields.iter().find(is_quantity))
        {
            let options = [format!("the total {}", field.alias), "the number of entries".into()];
            let task =
                format!("Request: {}\nDoes it ask for {}, or for {}?", request.text, options[0], options[1]);
            if self.choose(task, &options).await? == 0 {
                select.aggregate = Some((Operation::Sum, Some(field.alias.clone())));
            }
        }
        Ok(())
    }
}

/// No row could equal two values of one column, so either is meant.
fn add(tests: &mut Vec<Test>, test: Test) {
    let is_same = |old: &&mut Test| {
        old.column == test.column
            && old.operator == test.operator
            && test.operator.ends_with('=')
            && !test.operator.starts_with(['<', '>'])
    };
    match tests.iter_mut().find(is_same) {
        Some(old) => {
            let new: Vec<String> =
                test.values.into_iter().filter(|value| !old.values.contains(value)).collect();
            old.values.extend(new);
        }
        None => tests.push(test),
    }
}
