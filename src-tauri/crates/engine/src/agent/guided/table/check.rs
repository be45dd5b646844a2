//! Holds the model's query against the request: every value that was named is used, and every value
//! that is used is one that the table has.

use std::sync::LazyLock;

use deskhand_protocol::text;
use regex::Regex;

use super::ground::{self, Ground};
use super::named::Mention;
use super::select::{Select, Test};
use super::view::{Field, View};
use crate::agent::guided::follow_up::Request;
use crate::agent::guided::{Guide, Step};
use crate::mentions::{figures, pattern, periods, words};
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
                let may_infer = sureness(&test, odds) >= SURE && may_imply(view, mentions, &request.rest);
                test.values = self.grounded(&test, field, view, mentions, request, may_infer).await?;
            } else {
                test.values.iter_mut().for_each(|value| rescale(value, field, &request.rest));
            }
            // Zero is the one figure that the request need not have, and mostly the model's habit.
            let is_idle = !field.is_text()
                && test.values == ["0"]
                && (!["=", "<"].contains(&&*test.operator)
                    || select.order.as_ref() == Some(&test.column)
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
        let (mut named, mut implied) = (Vec::new(), Vec::new());
        for value in &test.values {
            match ground::of(value, field, view, mentions, &request.rest, may_infer) {
                Ground::Mentioned(mention) => {
                    self.settle(mention, field)?;
                    named.extend(mention.values.iter().cloned());
                }
                Ground::Written(known) => named.push(known.into()),
                Ground::Implied(_) | Ground::Paraphrased if EITHER_WAY.is_match(&request.rest) => {}
                Ground::Implied(known) => implied.push(known.into()),
                Ground::Paraphrased => implied.push(self.nearest(value, field).await?),
                Ground::Absent => {
                    let (column, file) = (&field.column.name, &view.item.file.shown);
                    let is_longer = |known: &&String| {
                        words::of(known).iter().any(|word| word.starts_with(&value.to_lowercase()))
                    };
                    let longer: Vec<&str> =
                        field.values.iter().filter(is_longer).map(String::as_str).collect();
                    if (1..=4).contains(&longer.len()) {
                        let (en, zh) = (longer.join(" or "), longer.join("，还是"));
                        return Err(self.say(text!(
                            "Do you mean {en}? No {column} is just {value}.",
                            "“{column}”中没有“{value}”，请问你指的是不是：{zh}？"
                        )));
                    }
                    return Err(self.say(text!(
                        "I could not find {value} under {column} in {file}.",
                        "在 {file} 的“{column}”中没有找到“{value}”。"
                    )));
                }
                Ground::None => {}
            }
        }
        Ok(if named.is_empty() { implied } else { named })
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

/// A column holds percentages either as written or as fractions.
fn rescale(value: &mut String, field: &Field, request: &str) {
    let is_fraction = |example: &String| example.parse::<f64>().is_ok_and(|figure| figure.abs() <= 1.0);
    let has_fractions =
        field.column.unit.as_deref() == Some("%") || field.column.examples.iter().all(is_fraction);
    if let Some(forms) = figures::percentages(request).into_iter().find(|forms| forms.contains(value)) {
        value.clone_from(&forms[usize::from(has_fractions)]);
    }
}

/// Only a word that is not yet accounted for can imply a filter.
fn may_imply(view: &View, mentions: &[Mention], request: &str) -> bool {
    const SUMS: &str = "add altogether average count fewest highest least lowest most number sum total";
    let terms = words::telling(&periods::without(request));
    let named: String = mentions.iter().flat_map(|mention| [&mention.words, " "]).collect();
    let known = words::found_in(&terms, &format!("{} {named}", view.item.file.shown));
    terms.iter().any(|term| !known.contains(&term) && !words::is_among(SUMS, term))
}

/// Whether several filters are on words of the request that are not even in the table's language.
/// Then the request is about some other table.
pub fn is_foreign(select: &Select, view: &View, request: &str) -> bool {
    let is_foreign = |test: &&Test| {
        let field = view.field(&test.column).filter(|field| field.is_text());
        let is_untranslated = |value: &String| {
            request.contains(value) && field.is_some_and(|field| ground::is_translated(value, field))
        };
        test.values.iter().any(is_untranslated)
    };
    select.tests.iter().filter(is_foreign).count() > 1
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
