//! A tool in one line, for about half the tokens of its JSON Schema.

use std::collections::HashSet;

use serde_json::Value;

use super::repair::kinds;
use super::shortlist::terms;
use crate::model::ToolSpec;

/// `name(a: int, b?: str (what b is)) # What it does`. A description of an argument that only repeats
/// its name, or the tool's description, is left out.
pub fn signature(tool: &ToolSpec) -> String {
    let known = terms(&format!("{} {}", tool.name, tool.description));
    let signature = format!("{}({})", tool.name, fields(&tool.parameters, &known, ""));
    match one_line(&tool.description) {
        about if about.is_empty() => signature,
        about => format!("{signature} # {about}"),
    }
}

fn fields(schema: &Value, known: &HashSet<String>, quote: &str) -> String {
    let field = |(name, property): (&String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name));
        let about = one_line(property["description"].as_str().unwrap_or_default());
        let about = ["The ", "A ", "An "].iter().find_map(|word| about.strip_prefix(word)).unwrap_or(&about);
        let about = about.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(about);
        let adds_nothing = terms(about).difference(&terms(name)).all(|term| known.contains(term));
        let about = if adds_nothing { String::new() } else { format!(" ({about})") };
        format!(
            "{quote}{name}{quote}{}: {}{about}",
            if is_required { "" } else { "?" },
            kind(property, known)
        )
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect::<Vec<_>>().join(", ")
}

fn kind(schema: &Value, known: &HashSet<String>) -> String {
    let named = |name: &str| match name {
        "string" => "str".into(),
        "integer" => "int".into(),
        "number" => "float".into(),
        "boolean" => "bool".into(),
        "array" if schema["items"].is_object() => format!("list[{}]", kind(&schema["items"], known)),
        "array" => "list".into(),
        "object" if schema["properties"].is_object() => format!("{{{}}}", fields(schema, known, "\"")),
        "object" => "dict".into(),
        other => other.to_owned(),
    };
    let choices: Vec<String> = match (schema["enum"].as_array(), schema["anyOf"].as_array()) {
        (Some(values), _) => values.iter().map(Value::to_string).collect(),
        (_, Some(choices)) => choices.iter().map(|choice| kind(choice, known)).collect(),
        _ => kinds(schema).into_iter().filter(|name| *name != "null").map(named).collect(),
    };
    if choices.is_empty() { "any".into() } else { choices.join("|") }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(['.', '。']).to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_signature_keeps_what_tells_and_drops_what_repeats() {
        let schema = json!({"required": ["room"], "properties": {
            "room": {"type": "string", "description": "The room to book."},
            "length": {"type": ["number", "null"], "description": "The length,\n in h."},
            "seats": {"type": "integer", "default": 4},
            "guests": {"type": "array", "items": {"type": "object", "properties": {"role": {"enum": ["host", 2]}}}},
            "extra": true,
        }});
        assert_eq!(
            signature(&ToolSpec::new("book", "Book a room.", &schema)),
            r#"book(room: str, length?: float (length, in h), seats?: int (default 4), guests?: list[{"role"?: "host"|2}], extra?: any) # Book a room"#
        );
    }
}
