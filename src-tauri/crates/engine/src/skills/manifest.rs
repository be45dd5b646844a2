//! A script skill's YAML file.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{mistake_at, parse_yaml, read};
use crate::Result;
use crate::tools::Schema;

pub struct Manifest {
    pub name: String,
    pub description: String,
    pub input: Schema,
    pub output: Schema,
    pub timeout: Option<Duration>,
    /// A program and its arguments, in place of the Python function.
    pub command: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Written {
    name: String,
    description: String,
    input_schema: Option<Map<String, Value>>,
    output_schema: Option<Map<String, Value>>,
    timeout: Option<f64>,
    command: Option<Command>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Command {
    Line(String),
    Words(Vec<String>),
}

/// A skill's folder may hold other YAML, such as its own settings.
pub fn is_manifest(file: &Path) -> bool {
    let has_our_keys = |text: String| {
        text.lines().any(|line| line.starts_with("input_schema") || line.starts_with("command:"))
    };
    file.extension().is_some_and(|kind| kind == "yaml" || kind == "yml")
        && (file.with_extension("py").exists() || read(file).is_ok_and(has_our_keys))
}

pub fn load(file: &Path) -> Result<Manifest> {
    let written: Written = parse_yaml(&read(file)?, file)?;
    if written.name.is_empty()
        || !written.name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter))
    {
        return Err(mistake_at(file, "name", "use only letters, digits, _ and -"));
    }
    let schema = |key: &str, written: Option<Map<String, Value>>| match Schema::new(standard(
        written.unwrap_or_default(),
    )) {
        Schema { validator: Err(cause), .. } => Err(mistake_at(file, key, cause)),
        schema => Ok(schema),
    };
    let timeout = written.timeout.map(|seconds| {
        let limit = Duration::try_from_secs_f64(seconds).ok().filter(|limit| !limit.is_zero());
        limit.ok_or_else(|| mistake_at(file, "timeout", "give a number of seconds above zero"))
    });
    let command = written.command.map(|command| {
        let words = match command {
            // A backslash is part of a Windows path, not an escape.
            Command::Line(line) => shell_words::split(&line.replace('\\', "\0")).unwrap_or_default(),
            Command::Words(words) => words,
        };
        let words: Vec<String> = words.iter().map(|word| word.replace('\0', "\\")).collect();
        if words.is_empty() {
            Err(mistake_at(file, "command", "give a program and its arguments"))
        } else {
            Ok(words)
        }
    });
    Ok(Manifest {
        name: written.name,
        description: written.description.trim().into(),
        input: schema("input_schema", written.input_schema)?,
        output: schema("output_schema", written.output_schema)?,
        timeout: timeout.transpose()?,
        command: command.transpose()?,
    })
}

/// Takes JSON Schema, or just its properties, in which case all are required that do not say otherwise.
fn standard(written: Map<String, Value>) -> Value {
    let is_whole =
        written.get("type").is_some_and(|kind| kind == "object") || written.contains_key("properties");
    let mut schema = if is_whole { written.into() } else { json!({"type": "object", "properties": written}) };
    tidy(&mut schema, !is_whole);
    schema
}

fn tidy(schema: &mut Value, requires_all: bool) {
    if schema.is_string() {
        *schema = json!({"type": schema.take()});
    }
    let Some(fields) = schema.as_object_mut() else { return };
    let python_names = [
        ("str", "string"),
        ("int", "integer"),
        ("float", "number"),
        ("bool", "boolean"),
        ("list", "array"),
        ("dict", "object"),
    ];
    if let Some((_, kind)) =
        python_names.iter().find(|(name, _)| fields.get("type").is_some_and(|kind| kind == name))
    {
        fields["type"] = (*kind).into();
    }
    fields.get_mut("items").into_iter().for_each(|items| tidy(items, false));

    let listed = fields.get("required").and_then(Value::as_array).cloned();
    let Some(properties) = fields.get_mut("properties").and_then(Value::as_object_mut) else { return };
    // Marking one property as optional says that the others are not.
    let requires_all = listed.is_none()
        && (requires_all || properties.values().any(|property| property["optional"] == true));
    let mut required = Vec::new();
    for (name, property) in properties {
        let is_optional = property["optional"] == true || property["required"] == false;
        let is_named = property["required"] == true || listed.iter().flatten().any(|listed| listed == name);
        if !is_optional && (is_named || (requires_all && property.get("default").is_none())) {
            required.push(name.clone());
        }
        let is_ours =
            |key: &String, value: &mut Value| value.is_boolean() && (key == "optional" || key == "required");
        property
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|key, value| !is_ours(key, value)));
        tidy(property, false);
    }
    fields.insert("required".into(), required.into());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_schema_means_the_same() {
        let wanted = json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "integer"}}, "required": ["a"]});
        for written in [
            wanted.clone(),
            json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "integer", "optional": true}}}),
            json!({"a": "str", "b": {"type": "int", "optional": true}}),
            json!({"a": {"type": "string", "required": true}, "b": {"type": "integer", "required": false}}),
        ] {
            assert_eq!(standard(written.as_object().unwrap().clone()), wanted, "{written}");
        }
    }
}
