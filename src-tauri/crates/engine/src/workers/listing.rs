//! A document worker's result, as JSON, Markdown or a table.

use deskhand_documents::query::shown;
use deskhand_protocol::{Fault, Language, Text, text};
use serde_json::{Value, json};

use crate::skills::routine::template::{plain, table};
use crate::tools::Output;

pub struct Listing {
    pub file: String,
    /// The name of the list in the JSON.
    pub key: &'static str,
    /// Each field of an item, with its heading.
    pub columns: Vec<(&'static str, Text)>,
    pub items: Vec<Value>,
    /// What could not be done, and why.
    pub failed: Vec<(String, String)>,
    /// That of the document.
    pub language: Language,
    pub notices: Vec<Fault>,
}

pub fn format_schema() -> Value {
    json!({"type": "string", "enum": ["json", "markdown", "table"]})
}

impl Listing {
    pub fn output(self, format: &str, summary: Text) -> Output {
        let Self { file, key, columns, items, failed, language, mut notices } = self;
        let places = failed.iter().map(|(place, _)| place.as_str()).collect::<Vec<_>>().join(", ");
        let gap = failed.first().map(|(_, cause)| Fault::parts_failed(places).because(cause));
        let cell = |item: &Value, field: &str| {
            if field == "quote" { quotation(item) } else { word(field, &item[field], language) }
        };
        let text = match format {
            "table" | "markdown" if items.is_empty() => {
                let none = text!("No requirement was found in {file}.", "在 {file} 中没有找到需求。");
                Some(if failed.is_empty() { none.get(language).into() } else { String::new() })
            }
            "table" => {
                let headings: Vec<String> =
                    columns.iter().map(|(_, heading)| heading.get(language).into()).collect();
                let row = |item: &Value| columns.iter().map(|(field, _)| cell(item, field).into()).collect();
                Some(table(&headings, &items.iter().map(row).collect::<Vec<_>>()))
            }
            "markdown" => {
                let entry = |item: &Value| {
                    let fields = columns[1..].iter().map(|(field, heading)| {
                        format!("\n  - {}: {}", heading.get(language), plain(&cell(item, field)))
                    });
                    format!("- **{}**{}", cell(item, columns[0].0), fields.collect::<String>())
                };
                Some(items.iter().map(entry).collect::<Vec<_>>().join("\n"))
            }
            _ => None,
        };
        let failed: Vec<Value> =
            failed.iter().map(|(place, cause)| json!({"position": place, "cause": cause})).collect();
        let data = json!({"file": file, "complete": failed.is_empty(), key: items, "failed": failed});
        let warning =
            gap.as_ref().map(|gap| format!("\n\n{}", gap.message.get(language))).unwrap_or_default();
        notices.extend(gap);
        let text = text.map_or_else(|| data.to_string(), |text| text + &warning);
        Output { data: Some(data), notices, ..Output::new(text, summary) }
    }
}

/// A requirement's words, after those that lead into its list.
pub fn quotation(item: &Value) -> String {
    format!("{} {}", shown(&item["lead_in"]), shown(&item["quote"])).trim().into()
}

/// JSON keeps the names of kinds, for programs.
fn word(field: &str, value: &Value, language: Language) -> String {
    let kind = match value.as_str().filter(|_| field == "kind") {
        Some("functional") => text!("Functional", "功能"),
        Some("non_functional") => text!("Non-functional", "非功能"),
        Some("normal") => text!("Normal", "正常"),
        Some("boundary") => text!("Boundary", "边界"),
        Some("error") => text!("Error", "异常"),
        _ => return shown(value),
    };
    kind.get(language).into()
}
