//! Sums: the model writes the expression, and the calculator gives the figure.

use serde_json::json;

use super::asking::{any_of, result};
use super::{Finding, Guide, Step};
use crate::mentions::{figures, pattern};
use std::sync::LazyLock;

use deskhand_protocol::text;
use regex::Regex;

/// Figures that a sum may need though nobody gave them. It does not start with one.
const USUAL: [u16; 10] = [1, 2, 7, 12, 24, 52, 60, 100, 365, 1000];

impl Guide<'_> {
    /// `facts` is text that has some of the figures. Then at least one of those must be used.
    pub(super) async fn calculate(&mut self, request: &str, facts: &str) -> Step<Option<Finding>> {
        let given = format!("{request}\n{facts}");
        let [first, term] =
            [&[1, 100][..], &USUAL].map(|usual| format!(r"\(*{}%?\)*", operands(&given, usual)));
        let text = if facts.is_empty() { String::new() } else { format!("Text:\n{facts}\n") };
        let expression = self
            .matching(format!("{text}Arithmetic: {request}"), &format!("{first}( ?[-+*/^] ?{term})+"))
            .await?;
        if !facts.is_empty() && figures::unsourced(&expression, request).is_empty() {
            return Ok(None);
        }
        // A sum that leaves out most of the request's figures is some other sum.
        let (asked, used) = (figures::of(request), figures::of(&expression));
        if facts.is_empty()
            && asked.len() >= 3
            && asked.iter().filter(|figure| used.contains(figure)).count() < 2
        {
            return Err(super::End::Free(Some("calculate".into())));
        }
        let (shown, figure) = self.evaluate(&expression).await?;
        let text = format!("{} = {shown}", expression.replace('*', "×"));
        Ok(Some(Finding { text, whole: None, figure, essentials: vec![shown] }))
    }

    pub(super) async fn difference(&mut self, one: f64, other: f64) -> Step<Finding> {
        let (shown, figure) = self.evaluate(&format!("{} - {}", one.max(other), one.min(other))).await?;
        let shown = figure.map_or(shown, figures::readable);
        let text = self.worded(text!("Difference: {shown}", "相差：{shown}"));
        Ok(Finding { whole: None, text, figure: None, essentials: vec![shown] })
    }

    pub(super) async fn evaluate(&mut self, expression: &str) -> Step<(String, Option<f64>)> {
        let shown = result(self.call("calculate", json!({"expression": expression}), usize::MAX).await?);
        let figure = shown.split(' ').next().and_then(|digits| digits.parse().ok());
        Ok((shown, figure))
    }
}

/// A regular expression for the figures that the text has or implies. Left free, the model may copy
/// those of its example.
fn operands(text: &str, usual: &[u16]) -> String {
    static SPELT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"teen|[nrfxe]ty|hundred|thousand|million|[0-9] ?[km](?-u:\b)|[十百千万亿折成半]|half|dozen|quarter",
        )
    });
    if SPELT.is_match(text) {
        return r"[0-9]+(\.[0-9]+)?".into();
    }
    let mut operands: Vec<String> = usual.iter().map(u16::to_string).collect();
    operands
        .extend((2..=12).map(|small| small.to_string()).filter(|small| figures::are_all_given(small, text)));
    for figure in figures::of(text) {
        let value = figure.parse::<f64>().unwrap_or_default();
        let shares = [value, 100.0 + value, 100.0 - value]
            .into_iter()
            .filter(|percent| value < 100.0 && *percent > 0.0);
        operands.extend(shares.map(|percent| ((percent * 1e6).round() / 1e8).to_string()).chain([figure]));
    }
    // A trailing zero, as in 0.20, is the same figure.
    let (decimal, whole): (Vec<String>, Vec<String>) =
        operands.into_iter().partition(|operand| operand.contains('.'));
    format!("({}|{}0?)", any_of(whole), any_of(decimal.into_iter().chain(["0.5".into()])))
}
