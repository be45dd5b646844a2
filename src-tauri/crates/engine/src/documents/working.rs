//! Says what a query computed: on which rows, without which, and what else bears on the figure.

use std::collections::BTreeMap;

use deskhand_documents::query::{Answer, Used};
use deskhand_documents::table::{Holds, Reason, Shape};
use deskhand_protocol::{Text, text};

use super::wording::numbers;

/// `files` are the query's, as they are shown.
pub fn lines(answer: &Answer, files: &[String]) -> Vec<Text> {
    let mut lines: Vec<Text> = answer.tables.iter().map(|used| origin(used, &files[used.file])).collect();
    if let Some(working) = &answer.working {
        lines.extend(working.filter.iter().map(|filter| text!("Filter: {filter}", "筛选条件：{filter}")));
        lines.extend(working.join.iter().map(|join| {
            let (on, unmatched) = (&join.on, join.unmatched);
            text!(
                "Joined on {on}; {unmatched} row(s) have no counterpart",
                "按 {on} 关联；{unmatched} 行没有对应记录"
            )
        }));
        let (used, without) = (working.rows_used, working.rows_without_value);
        lines.push(text!("Rows used: {used}", "使用了 {used} 行"));
        lines.extend(working.column.iter().filter(|_| without > 0).map(|column| {
            text!(
                "Left out: {without} row(s) with no value in {column}",
                "未计入：{without} 行的“{column}”没有数值"
            )
        }));
    }
    lines.extend(answer.tables.iter().flat_map(cautions));
    lines
}

fn origin(used: &Used, file: &str) -> Text {
    let Shape { name, rows, .. } = &used.shape;
    let (en, zh) = match (name.is_empty(), used.others.is_empty()) {
        (true, true) => Default::default(),
        (false, true) => (format!(", sheet {name}"), format!("，工作表 {name}")),
        (_, false) => {
            let others = used.others[..used.others.len().min(8)].join(", ");
            (format!(", sheet {name} (not {others})"), format!("，工作表 {name}（不含 {others}）"))
        }
    };
    text!("{file}{en}: {rows} row(s) of data", "{file}{zh}：共 {rows} 行数据")
}

fn cautions(used: &Used) -> Vec<Text> {
    let mut by_reason: BTreeMap<Reason, Vec<u32>> = BTreeMap::new();
    used.shape.left_out.iter().for_each(|left| by_reason.entry(left.reason).or_default().push(left.row));
    let left_out = by_reason.into_iter().map(|(why, rows)| {
        let (Text { en, zh }, count, rows) = (reason(why), rows.len(), numbers(&rows, 5));
        text!("Left out: {count} row(s), {en} (row {rows})", "未计入 {count} 行：{zh}（第 {rows} 行）")
    });
    let mut lines: Vec<Text> = left_out.collect();
    if let count @ 1.. = used.shape.hidden_rows.len() {
        let rows = numbers(&used.shape.hidden_rows, 5);
        lines.push(text!(
            "{count} hidden row(s) count like any other (row {rows})",
            "{count} 个隐藏行同样参与计算（第 {rows} 行）"
        ));
    }
    lines.extend(used.shape.is_hidden.then(|| text!("This sheet is hidden", "此工作表是隐藏的")));
    for column in used.shape.columns.iter().filter(|column| used.columns.contains(&column.name)) {
        let (name, misfits, uncalculated) = (&column.name, column.misfits, column.uncalculated);
        lines.extend(column.first_misfit.iter().map(|(row, cell)| match column.holds {
            Holds::UnclearDates => text!("{name} is left as written: {cell} could be two dates", "“{name}”保持原样：{cell} 可能是两个不同的日期"),
            _ => text!(
                "{misfits} cell(s) in {name} could not be read and count as empty, such as “{cell}” in row {row}",
                "“{name}”中有 {misfits} 个单元格无法识别，按空值处理，例如第 {row} 行的“{cell}”"
            ),
        }));
        lines.extend((uncalculated > 0).then(|| {
            text!(
                "{uncalculated} formula(s) in {name} have no stored value",
                "“{name}”中有 {uncalculated} 个公式没有保存计算结果"
            )
        }));
        lines.extend(column.unit.iter().map(|unit| match unit.as_str() {
            "%" => text!("{name} is a fraction: 0.15 means 15%", "“{name}”以小数表示：0.15 即 15%"),
            _ if unit.contains(" / ") => {
                text!("{name} mixes {unit}, with no conversion", "“{name}”混用了 {unit}，未作换算")
            }
            _ => text!("{name} is in {unit}", "“{name}”的单位是{unit}"),
        }));
    }
    lines
}

pub fn reason(reason: Reason) -> Text {
    match reason {
        Reason::Total => text!("total or subtotal", "合计或小计"),
        Reason::RepeatedHeader => text!("repeated header", "重复的表头"),
        Reason::Note => text!("remark or heading", "备注或标题"),
    }
}

/// A table's columns with examples, which is what a model needs to query it.
pub fn outline(shape: &Shape) -> String {
    let columns = shape.columns.iter().take(40).map(|column| {
        let shown = if column.holds == Holds::Text && column.examples.len() <= 5 { 5 } else { 1 };
        let examples: Vec<String> =
            column.examples.iter().take(shown).map(|example| example.chars().take(20).collect()).collect();
        format!("{} ({})", column.name, examples.join(", "))
    });
    let sheet = if shape.name.is_empty() { String::new() } else { format!("sheet {}, ", shape.name) };
    format!("{sheet}{} rows, columns: {}", shape.rows, columns.collect::<Vec<_>>().join("; "))
}
