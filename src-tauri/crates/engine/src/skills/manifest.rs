//! A script skill's YAML file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use deskhand_protocol::{SkillScript, Text};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::source::{mistake_at, parse_yaml, read};
use crate::tools::{Fallback, Schema};
use crate::{Result, disk};

const MOST_RETRIES: u32 = 5;

pub struct Manifest {
    pub file: PathBuf,
    pub name: String,
    pub description: String,
    pub input: Schema,
    pub output: Schema,
    /// What the user enters once, on the skill's card.
    pub settings: Schema,
    pub timeout: Option<Duration>,
    /// A program and its arguments, in place of the Python function.
    pub command: Option<Vec<String>>,
    pub read_only: bool,
    pub fallbacks: Vec<Fallback>,
}

#[derive(Deserialize)]
struct Written {
    name: String,
    description: String,
    input_schema: Option<Map<String, Value>>,
    output_schema: Option<Map<String, Value>>,
    settings: Option<Map<String, Value>>,
    timeout: Option<f64>,
    command: Option<Command>,
    #[serde(default)]
    read_only: bool,
    #[serde(default)]
    safe_to_retry: bool,
    #[serde(default)]
    fallback: Vec<Link>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Link {
    Retry(u32),
    /// Hours.
    LastGood(f64),
    Tool(String),
    Message(Words),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Words {
    One(String),
    Both(Text),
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
        && !file.ends_with(super::routine::FILE)
        && (file.with_extension("py").exists() || read(file).is_ok_and(has_our_keys))
}

pub fn load(file: &Path) -> Result<Manifest> {
    let written: Written = parse_yaml(&read(file)?, file)?;
    disk::check_name(&written.name)
        .map_err(|_| mistake_at(file, "name", "use up to 64 letters, digits, _ and -"))?;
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
    let may_repeat = written.read_only || written.safe_to_retry;
    let fallback = |link| match link {
        Link::Retry(_) | Link::Tool(_) if !may_repeat => {
            Fallback::Skipped("Not tried again: the skill says neither read_only nor safe_to_retry.")
        }
        Link::LastGood(_) if !written.read_only => {
            Fallback::Skipped("No old result is used: the skill does not say read_only.")
        }
        Link::Retry(times) => Fallback::Retry(times.min(MOST_RETRIES)),
        Link::LastGood(hours) => {
            Fallback::LastGood(Duration::try_from_secs_f64(hours * 3600.0).unwrap_or_default())
        }
        Link::Tool(name) => Fallback::Tool(name),
        Link::Message(Words::One(words)) => Fallback::Message(Text::verbatim(words)),
        Link::Message(Words::Both(words)) => Fallback::Message(words),
    };
    Ok(Manifest {
        file: file.into(),
        read_only: written.read_only,
        fallbacks: written.fallback.into_iter().map(fallback).collect(),
        settings: schema("settings", written.settings)?,
        name: written.name,
        description: written.description.trim().into(),
        input: schema("input_schema", written.input_schema)?,
        output: schema("output_schema", written.output_schema)?,
        timeout: timeout.transpose()?,
        command: command.transpose()?,
    })
}

impl Manifest {
    pub fn listed(&self) -> SkillScript {
        let python = || deskhand_documents::file_name(&self.file.with_extension("py"));
        SkillScript {
            name: self.name.clone(),
            runs: self.command.as_ref().map_or_else(python, |words| words.join(" ")),
            input_schema: self.input.json.clone(),
        }
    }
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
