//! Sums: the model writes the expression, and the calculator gives the figure.

use std::sync::LazyLock;

use deskhand_protocol::text;
use regex::Regex;
use serde_json::json;

use super::asking::{any_of, result};
use super::{Finding, Guide, Step};
use crate::mentions::{figures, pattern, periods, words};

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
static POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\^|power|square|cube|compound|[平立次]方|复利"));
static LIMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"limit|maximum|up to|(?-u:\b)caps?(?-u:\b)|上限|限额|最高|不超过"));
static PERCENT: LazyLock<Regex> = LazyLock::new(|| pattern("%|per ?cent|个点"));
static CENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"pence|cents|[0-9]p(?-u:\b)"));

impl Guide<'_> {
    /// `facts` is text that has some of the figures. Then at least one of those must be used.
    pub(super) async fn calculate(&mut self, request: &str, facts: &str) -> Step<Option<Finding>> {
        let signs = if POWER.is_match(request) { " ?[-+*/^] ?" } else { " ?[-+*/] ?" };
        let grammar = grammar(&operands(&format!("{request}\n{facts}")), signs);
        let text = if facts.is_empty() { String::new() } else { format!("Text:\n{facts}\n") };
        let task = format!("{text}Arithmetic: {request}");
        let mut expression = self.matching(task.clone(), &grammar).await?;
        if !facts.is_empty() && figures::unsourced(&expression, request).is_empty() {
            return Ok(None);
        }
        // The model has done a step in its head, so it is given the figures and asked only for the signs.
        let (asked, used) = (figures::of(&periods::without(request)), figures::of(&expression));
        if facts.is_empty()
            && asked.len() >= 3
            && asked.iter().filter(|figure| used.contains(figure)).count() < 2
        {
            let terms = asked.iter().map(|figure| format!("{}%?", any_of([figure])));
            expression = self.matching(task, &terms.collect::<Vec<_>>().join(" [-+*/] ")).await?;
        }
        let times = |figure: &String, all: &[String]| all.iter().filter(|one| *one == figure).count();
        let given = [asked, figures::of(facts)].concat();
        if !facts.is_empty()
            && figures::prices(request).iter().any(|price| times(price, &used) > times(price, &given))
        {
            return Err(self.say(text!(
                "I could not work this out from the document. Ask me for each rate, and then for the sum.",
                "我无法根据文档算出这个数。请先分别问我各项标准，再让我计算。"
            )));
        }
        let caps = self.cap(&mut expression, request, facts).await?;
        let (shown, figure) = self.evaluate(&expression).await?;
        let text = format!("{} = {shown}{caps}", expression.replace('*', "×"));
        Ok(Some(Finding { text, whole: None, figure, essentials: vec![shown] }))
    }

    /// Holds each price that the user gave to the limit that the facts set for it, which a small model
    /// never does. Gives the lines that set those limits.
    async fn cap(&self, expression: &mut String, request: &str, facts: &str) -> Step<String> {
        let (terms, mut caps) = (words::telling(request), String::new());
        for price in figures::prices(request).iter().filter(|_| LIMIT.is_match(facts)) {
            let written =
                pattern(&format!(r"(?<before>^|[^0-9.]){}(?<after>$|[^0-9.])", regex::escape(price)));
            let is_open = |line: &&str| matches!(&figures::of(line)[..], [limit] if !figures::unsourced(limit, expression).is_empty());
            let shared = |line: &str| words::found_in(&terms, line).len();
            let mut lines: Vec<&str> =
                facts.lines().map(|line| line.trim_matches(['|', '-', '*', ' '])).filter(is_open).collect();
            let most = lines.iter().map(|line| shared(line)).max().unwrap_or_default();
            lines.retain(|line| shared(line) == most && most > 0 && written.is_match(expression));
            let task = format!("Limits:\n{}\n\nRequest: {request}\nWhich limit applies?", lines.join("\n"));
            let chances = self.chances(task, &lines).await?;
            if let Some((line, _)) = lines.iter().zip(chances).max_by(|one, other| one.1.total_cmp(&other.1))
            {
                let capped = format!("${{before}}min({price}, {})${{after}}", figures::of(line)[0]);
                *expression = written.replace(expression, capped).into();
                caps += &format!("\n- {}", line.replace('|', ": "));
            }
        }
        Ok(caps)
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

/// Brackets close, and go two deep.
fn grammar(operand: &str, signs: &str) -> String {
    let sum = |term: &str| format!("{term}({signs}{term})+");
    let nest = |term: String| format!(r"({operand}%?|\({}\))", sum(&term));
    sum(&nest(nest(format!("{operand}%?"))))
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
        let readings = if PERCENT.is_match(clause) { 3 } else { usize::from(CENTS.is_match(clause)) };
        for figure in figures::of(clause) {
            let value = figure.parse::<f64>().unwrap_or_default();
            let shares = [value, 100.0 + value, 100.0 - value].into_iter().take(readings);
            let shares = shares.filter(|percent| value < 100.0 && *percent > 0.0);
            operands.extend(shares.map(figures::fraction).chain([figure]));
        }
    }
    // A trailing zero, as in 0.20, is the same figure.
    let (decimal, whole): (Vec<String>, Vec<String>) =
        operands.into_iter().partition(|operand| operand.contains('.'));
    format!("({}|{}0?)", any_of(whole), any_of(decimal.into_iter().chain(["0.5".into()])))
}
