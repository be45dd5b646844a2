//! Restates a tool's JSON Schema in the few keywords that every server passes on to the model.
//!
//! Ollama drops `$ref`, `oneOf`, `const`, defaults and limits without a word, and refuses a boolean
//! schema. Arguments are still validated against the original.

use serde_json::{Map, Value, json};

/// Bounds the work on a schema that refers to itself.
const REFERENCES: u32 = 32;
const IN_WORDS: [&str; 6] = ["default", "format", "minimum", "maximum", "pattern", "maxItems"];

pub fn plain(schema: &Value) -> Value {
    let mut plain = restate(schema, schema, &mut { REFERENCES });
    plain.retain(|keyword, _| keyword == "properties" || keyword == "required");
    let mut root = json!({"type": "object", "properties": {}});
    plain.into_iter().for_each(|(keyword, value)| root[keyword] = value);
    root
}

fn restate(schema: &Value, root: &Value, references: &mut u32) -> Map<String, Value> {
    let mut plain = Map::new();
    let target = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    if let Some(target) = target.filter(|_| *references > 0) {
        *references -= 1;
        plain = restate(target, root, references);
    }
    for part in schema["allOf"].as_array().into_iter().flatten() {
        merge(&mut plain, restate(part, root, references));
    }
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        let choices = choices.iter().filter(|choice| choice["type"] != "null");
        match <[_; 1]>::try_from(choices.map(|choice| restate(choice, root, references)).collect::<Vec<_>>())
        {
            Ok([only]) => merge(&mut plain, only),
            Err(choices) => drop(plain.insert("anyOf".into(), choices.into())),
        }
    }
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let (keyword, value) = match (keyword.as_str(), value) {
            ("type" | "description", Value::String(_)) | ("type" | "enum" | "required", Value::Array(_)) => {
                (keyword.as_str(), value.clone())
            }
            ("const", _) => ("enum", json!([value])),
            ("items", _) => ("items", restate(value, root, references).into()),
            ("properties", Value::Object(properties)) => {
                let each =
                    properties.iter().map(|(name, schema)| (name.clone(), restate(schema, root, references)));
                ("properties", each.collect())
            }
            _ => continue,
        };
        merge(&mut plain, Map::from_iter([(keyword.to_owned(), value)]));
    }

    let limits = IN_WORDS.iter().filter_map(|keyword| Some(format!("{keyword} {}", schema.get(keyword)?)));
    let limits = limits.filter(|limit| !limit.ends_with(" null")).collect::<Vec<_>>().join(", ");
    if !limits.is_empty() {
        let description = plain.get("description").and_then(Value::as_str).unwrap_or_default();
        plain.insert("description".into(), format!("{description} ({limits})").trim_start().into());
    }
    plain
}

fn merge(into: &mut Map<String, Value>, from: Map<String, Value>) {
    for (keyword, value) in from {
        match (into.get_mut(&keyword), value) {
            (Some(Value::Object(old)), Value::Object(new)) => old.extend(new),
            (Some(Value::Array(old)), Value::Array(new)) if keyword == "required" => old.extend(new),
            (_, value) => drop(into.insert(keyword, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_that_ollama_drops_are_restated() {
        let schema = json!({
            "$defs": {"Who": {"type": "object", "properties": {"kind": {"const": "staff"}}}},
            "properties": {
                "who": {"$ref": "#/$defs/Who", "description": "The person"},
                "days": {"oneOf": [{"type": "integer", "minimum": 1}, {"type": "null"}], "default": null},
                "extra": true,
            },
            "required": ["who"],
        });
        let wanted = json!({
            "type": "object",
            "properties": {
                "who": {"type": "object", "properties": {"kind": {"enum": ["staff"]}}, "description": "The person"},
                "days": {"type": "integer", "description": "(minimum 1)"},
                "extra": {},
            },
            "required": ["who"],
        });
        assert_eq!(plain(&schema), wanted);
    }

    #[test]
    fn a_schema_that_refers_to_itself_stays_small() {
        let tree = json!({"properties": {"left": {"$ref": "#"}, "right": {"$ref": "#"}}});
        assert!(plain(&tree).to_string().len() < 4000);
    }
}
