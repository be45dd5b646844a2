//! Sums: the model writes the expression, and the calculator gives the figure.

use std::sync::LazyLock;

use deskhand_protocol::text;
use regex::Regex;
use serde_json::json;

use super::asking::{any_of, result};
use super::{Finding, Guide, Step};
use crate::mentions::{figures, pattern, periods};

/// Figures that a sum may need though nobody gave them, by the words that call for them.
static IMPLIED: LazyLock<Vec<(Regex, &[u16])>> = LazyLock::new(|| {
    let implied: [(&str, &[u16]); 6] = [
        ("%|per ?cent|pence|cents|百分|率", &[100]),
        ("year|annual|年", &[12, 52, 365]),
        ("week|周|星期", &[7]),
        ("hour|minute|小时|分钟", &[24, 60]),
        ("kilo|[0-9 ][km][gml]|tonne|公[斤里]|[吨克毫]", &[1000]),
        ("average|mean|double|square|平[均方]|倍", &[2, 3, 4, 5, 6]),
    ];
    implied.map(|(words, figures)| (pattern(words), figures)).into()
});
static SPELT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"teen|[nrfxe]ty|hundred|thousand|million|[0-9] ?[km](?-u:\b)|[十百千万亿折成半]|half|dozen|quarter",
    )
});
static PERCENT: LazyLock<Regex> = LazyLock::new(|| pattern("%|per ?cent|个点"));
static CENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"pence|cents|[0-9]p(?-u:\b)"));

impl Guide<'_> {
    /// `facts` is text that has some of the figures. Then at least one of those must be used.
    pub(super) async fn calculate(&mut self, request: &str, facts: &str) -> Step<Option<Finding>> {
        let term = format!(r"\(*{}%?\)*", operands(&format!("{request}\n{facts}")));
        let text = if facts.is_empty() { String::new() } else { format!("Text:\n{facts}\n") };
        let task = format!("{text}Arithmetic: {request}");
        let mut expression = self.matching(task.clone(), &format!("{term}( ?[-+*/^] ?{term})+")).await?;
        if !facts.is_empty() && figures::unsourced(&expression, request).is_empty() {
            return Ok(None);
        }
        // The model has done a step in its head, so it is given the figures and asked only for the signs.
        let (asked, used) = (figures::of(&periods::without(request)), figures::of(&expression));
        if facts.is_empty()
            && asked.len() >= 3
            && asked.iter().filter(|figure| used.contains(figure)).count() < 2
        {
            let terms = asked.iter().map(|figure| format!(r"\(*{}%?\)*", any_of([figure])));
            expression = self.matching(task, &terms.collect::<Vec<_>>().join(" [-+*/] ")).await?;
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
fn operands(text: &str) -> String {
    if SPELT.is_match(text) {
        return r"[0-9]+(\.[0-9]+)?".into();
    }
    let implied = IMPLIED.iter().filter(|(words, _)| words.is_match(text)).flat_map(|(_, figures)| *figures);
    let mut operands: Vec<String> = implied.chain(&[1]).map(u16::to_string).collect();
    operands
        .extend((2..=12).map(|small| small.to_string()).filter(|small| figures::are_all_given(small, text)));
    // Only a figure in a line or a clause that speaks of hundredths may be one.
    for clause in text.split(['\n', '，', '。']) {
        for figure in figures::of(clause) {
            let value = figure.parse::<f64>().unwrap_or_default();
            let shares = [value, 100.0 + value, 100.0 - value]
                .into_iter()
                .take(if PERCENT.is_match(clause) { 3 } else { 1 })
                .filter(|percent| {
                    value < 100.0 && *percent > 0.0 && (PERCENT.is_match(clause) || CENTS.is_match(clause))
                });
            operands
                .extend(shares.map(|percent| ((percent * 1e6).round() / 1e8).to_string()).chain([figure]));
        }
    }
    // A trailing zero, as in 0.20, is the same figure.
    let (decimal, whole): (Vec<String>, Vec<String>) =
        operands.into_iter().partition(|operand| operand.contains('.'));
    format!("({}|{}0?)", any_of(whole), any_of(decimal.into_iter().chain(["0.5".into()])))
}
