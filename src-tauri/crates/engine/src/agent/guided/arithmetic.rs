//! Sums: the model writes the expression, and the calculator gives the figure.

use serde_json::json;

use super::asking::result;
use super::{Finding, Guide, Step};
use crate::mentions::figures;
use deskhand_protocol::text;

impl Guide<'_> {
    /// `facts` is text that has some of the figures. Then no other figure may be brought in.
    pub(super) async fn calculate(&mut self, request: &str, facts: &str) -> Step<Option<Finding>> {
        const TERM: &str = r"\(*[0-9]+(\.[0-9]+)?%?\)*";
        let text = if facts.is_empty() { String::new() } else { format!("Text:\n{facts}\n") };
        let expression = self
            .matching(format!("{text}Arithmetic: {request}"), &format!("{TERM}( ?[-+*/^] ?{TERM})+"))
            .await?;
        let cents = figures::of(facts)
            .into_iter()
            .filter_map(|figure| Some(format!(" {}", figure.parse::<f64>().ok()? / 100.0)));
        let given = format!("{facts} {request} 100 {}", cents.collect::<String>());
        let is_grounded = figures::unsourced(&expression, &given).is_empty()
            && !figures::unsourced(&expression, request).is_empty();
        if !facts.is_empty() && !is_grounded {
            return Ok(None);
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
