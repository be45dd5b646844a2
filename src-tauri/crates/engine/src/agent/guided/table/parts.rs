//! One figure that is spread over several columns or sheets.

use deskhand_documents::query::Operation;
use deskhand_protocol::text;

use super::select::Select;
use super::view::{Field, View};
use crate::agent::guided::follow_up::Request;
use crate::agent::guided::{Finding, Guide, Step};
use crate::mentions::figures::readable;
use crate::mentions::periods::Period;

impl Guide<'_> {
    /// The total over these columns, of the rows that the query is about.
    pub(super) async fn by_column(
        &mut self,
        view: &View<'_>,
        mut select: Select,
        columns: &[String],
        request: &Request,
    ) -> Step<Finding> {
        let mut parts = Vec::new();
        for column in columns {
            select = Select { tests: select.tests, ..Select::default() };
            select.aggregate = Some((Operation::Sum, Some(column.clone())));
            let result = self.compute(view, &select, None, &[]).await?;
            parts.push(self.word(view, &select, &[], request, result).await?);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let sum: Vec<String> = parts.iter().map(|part| part.figure.unwrap_or_default().to_string()).collect();
        let figure = self.evaluate(&sum.join(" + ")).await?.1;
        Ok(self.together(parts, figure))
    }

    /// Like sheets may be branches that add up, or the present beside the past. A small model cannot
    /// tell which, so each has its own figure.
    pub(super) async fn by_sheet(
        &mut self,
        view: &View<'_>,
        mut select: Select,
        dates: Option<&Field>,
        periods: &[Period],
        request: &Request,
    ) -> Step<Finding> {
        let mut parts = Vec::new();
        for shape in view.item.shapes() {
            select.sheet = Some(shape.name.clone());
            let result = self.compute(view, &select, dates, periods).await?;
            if result.rows_used != Some(0) {
                parts.push(self.word(view, &select, periods, request, result).await?);
            }
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        select.sheet = None;
        let result = self.compute(view, &select, dates, periods).await?;
        let whole = self.word(view, &select, periods, request, result).await?;
        Ok(if parts.is_empty() { whole } else { self.together(parts, whole.figure) })
    }

    fn together(&self, parts: Vec<Finding>, figure: Option<f64>) -> Finding {
        let lines: String = parts.iter().flat_map(|part| ["- ", &part.text, "\n"]).collect();
        let all = figure.map(readable).unwrap_or_default();
        let text = self.worded(text!("{lines}\nAll together: {all}", "{lines}\n全部合在一起：{all}"));
        Finding { whole: None, text, figure, essentials: vec![all] }
    }
}
