//! Holds the model's query against the request: every value that was named is used, and every value
//! that is used is one that the table has.

use std::sync::LazyLock;

use deskhand_protocol::text;
use regex::Regex;

use super::named::Mention;
use super::select::{Select, Test};
use super::view::{Field, View};
use crate::agent::guided::follow_up::Request;
use crate::agent::guided::{Guide, Step};
use crate::mentions::{pattern, periods, words};
use crate::model::odds::{self, Token};

/// A filter that the request does not spell out stays only if the model was this sure of writing it.
/// Asked outright whether one is meant, a small model answers no better than chance.
const SURE: f64 = 0.3;

/// The request says that a state makes no difference.
static EITHER_WAY: LazyLock<Regex> = LazyLock::new(|| pattern("or not|regardless|whether|不管|无论|不论"));

impl Guide<'_> {
    pub(super) async fn ground(
        &self,
        select: &mut Select,
        view: &View<'_>,
        mentions: &[Mention],
        request: &Request,
        odds: &[Token],
    ) -> Step<()> {
        let mut tests: Vec<Test> = Vec::new();
        for mut test in std::mem::take(&mut select.tests) {
            let Some(field) = view.field(&test.column) else { continue };
            if mentions.iter().any(|mention| mention.is_negated && mention.column == test.column) {
                continue;
            }
            if field.is_text() {
                let may_infer = sureness(&test, odds) >= SURE && !EITHER_WAY.is_match(&request.rest);
                test.values = self.grounded(&test, field, view, mentions, request, may_infer).await?;
            }
            // Zero is the one figure that the request need not have, and mostly the model's habit.
            let is_idle = !field.is_text()
                && test.values == ["0"]
                && (!["=", "<"].contains(&&*test.operator)
                    || !words::found_in(&words::telling(&request.rest), &field.column.name)
                        .into_iter()
                        .any(|term| periods::without(term) == *term)
                    || sureness(&test, odds) < SURE);
            if !test.values.is_empty() && !is_idle {
                add(&mut tests, test);
            }
        }
        for mention in mentions {
            let alike: Vec<&Mention> = mentions.iter().filter(|other| other.span == mention.span).collect();
            let is_used = |one: &&Mention| {
                tests.iter().any(|test| {
                    test.column == one.column
                        && ((test.operator != "=" && !one.is_negated)
                            || one.values.iter().any(|value| test.values.contains(value)))
                })
            };
            let Some(field) = view.field(&mention.column).filter(|_| !alike.iter().any(is_used)) else {
                continue;
            };
            if mention.is_sure || mention.is_negated {
                self.settle(mention, field)?;
                add(
                    &mut tests,
                    Test {
                        column: mention.column.clone(),
                        operator: mention.operator().into(),
                        values: mention.values.clone(),
                    },
                );
            }
        }
        select.tests = tests;
        Ok(())
    }

    /// The values of the test as the table spells them, without those that make no sense.
    async fn grounded(
        &self,
        test: &Test,
        field: &Field,
        view: &View<'_>,
        mentions: &[Mention],
        request: &Request,
        may_infer: bool,
    ) -> Step<Vec<String>> {
        let (mut named, mut inferred) = (Vec::new(), Vec::new());
        for value in &test.values {
            let (written, terms) = (words::of(value), words::telling(value));
            let fits = |known: &String| known.eq_ignore_ascii_case(value) || words::of(known) == written;
            let is_meant = |mention: &&Mention| {
                mention.column == field.alias
                    && (mention.values.iter().any(fits) || words::of(&mention.words) == written)
            };
            let is_in = |text: &str| !terms.is_empty() && words::found_in(&terms, text).len() == terms.len();
            if let Some(mention) = mentions.iter().find(is_meant) {
                self.settle(mention, field)?;
                named.extend(mention.values.iter().cloned());
                continue;
            }
            // The model has put a word for the table, for another column's value or for a date here.
            let is_misplaced = (is_in(&view.own_words())
                && words::found_in(&terms, &field.column.name).is_empty())
                || mentions.iter().any(|mention| {
                    mention.column == field.alias || !words::found_in(&terms, &mention.words).is_empty()
                })
                || periods::without(value) != *value
                || (is_in(&request.rest) && !is_in(&periods::without(&request.rest)));
            let is_translated =
                field.values.iter().take(12).all(|known| known.is_ascii() != value.is_ascii());
            match field.values.iter().find(|known| fits(known)) {
                Some(known) if is_in(&request.rest) => named.push(known.clone()),
                _ if is_misplaced => {}
                _ if !may_infer && !is_in(&request.rest) => {}
                None if value.is_empty() => named.push(String::new()),
                Some(known) if field.is_category(12) => inferred.push(known.clone()),
                None if is_in(&request.rest)
                    && terms.len() <= 4
                    && value.split(' ').count() <= 4
                    && !is_translated
                    && (!field.is_category(4)
                        || terms.len() > 1 && value.is_ascii()
                        || value.starts_with(char::is_uppercase)
                            && request.rest.contains(value.as_str())) =>
                {
                    let (column, file) = (&field.column.name, &view.item.file.shown);
                    return Err(self.say(text!(
                        "I could not find {value} under {column} in {file}.",
                        "在 {file} 的“{column}”中没有找到“{value}”。"
                    )));
                }
                None if (terms.len() <= 1 || !is_in(&request.rest) || is_translated)
                    && field.is_category(if is_translated || is_in(&request.rest) { 20 } else { 4 }) =>
                {
                    inferred.push(self.nearest(value, field).await?);
                }
                Some(_) | None => {}
            }
        }
        Ok(if named.is_empty() { inferred } else { named })
    }

    /// The model is not shown a column's values beforehand, since it would filter on one unasked.
    async fn nearest(&self, value: &str, field: &Field) -> Step<String> {
        let truth = |word: &str| {
            let first = words::of(word).into_iter().next().unwrap_or_default();
            [("y yes true 1 是 已", true), ("n no not false 0 否 未", false)]
                .into_iter()
                .find(|(list, _)| words::is_among(list, &first))
                .map(|(_, truth)| truth)
        };
        // As in `signed = 'unsigned'`.
        let names_column =
            value.to_lowercase().contains(&field.alias).then_some(value.len() == field.alias.len());
        let meant = truth(value).or(names_column);
        let alike: Vec<&String> =
            field.values.iter().filter(|known| meant.is_some() && truth(known) == meant).collect();
        if let [known] = alike[..] {
            return Ok(known.clone());
        }
        let listed: Vec<String> = field.values.iter().map(|value| field.explained(value)).collect();
        let task =
            format!("The values of {} are {}.\nWhich means '{value}'?", field.alias, listed.join(", "));
        Ok(field.values[self.choose(task, &field.values).await?].clone())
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
}

/// The chance of the word before the test, and of its column. How it spells the value does not matter.
fn sureness(test: &Test, odds: &[Token]) -> f64 {
    let written = odds::text(odds);
    let part = [" WHERE ", " AND "].iter().find_map(|word| {
        let start = format!("{word}{} ", test.column);
        written.find(&start).map(|at| at..at + start.len() - 1)
    });
    part.map_or(1.0, |part| odds::of_part(odds, part))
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
