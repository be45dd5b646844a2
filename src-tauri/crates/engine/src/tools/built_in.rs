//! The tools that need nothing installed.
//!
//! Their descriptions and schemas are read by the model in every chat, at about 20 ms a token on a
//! CPU, so each word has to earn its place.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use deskhand_protocol::{Provider, Text};
use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};

use super::{
    Action, Output, Schema, Scope, Step, Tool, calculator, clock, command, files, remember, search, tables,
};
use crate::Result;

/// These tools keep their own limits, on each file that they read and each reply of the model.
const UNHURRIED: Duration = Duration::from_secs(4 * 3600);

pub fn built_in() -> &'static [Arc<Tool>] {
    static ALL: LazyLock<Vec<Arc<Tool>>> = LazyLock::new(|| {
        let all = [
            calculator::tool(),
            clock::tool(),
            files::list::tool(),
            search::tool(),
            files::read::tool(),
            files::summarise::tool(),
            tables::plan_tool(),
            tables::sql_tool(),
            tables::compare::tool(),
            files::write::tool(),
            files::edit::tool(),
            files::template::tool(),
            files::email::tool(),
            remember::tool(),
            command::tool(),
        ];
        all.into_iter().chain(crate::workers::tools()).map(|built_in| Arc::new(built_in.into())).collect()
    });
    &ALL
}

pub struct BuiltIn {
    pub name: &'static str,
    pub title: Text,
    pub description: &'static str,
    pub schema: Value,
    pub label: fn(&Value) -> Text,
    pub does: Does,
}

pub enum Does {
    Read(for<'a> fn(Value, &'a Scope) -> BoxFuture<'a, Result<Output>>),
    /// Works out what would change, and what to ask.
    Change(for<'a> fn(Value, &'a Scope) -> BoxFuture<'a, Result<Step<'a>>>),
}

impl From<BuiltIn> for Tool {
    fn from(built_in: BuiltIn) -> Self {
        Self {
            name: built_in.name.into(),
            title: built_in.title.clone(),
            description: built_in.description.into(),
            input: Schema::new(built_in.schema.clone()),
            provider: Provider::BuiltIn,
            time_limit: (built_in.name != command::NAME).then_some(UNHURRIED),
            lane: Some(String::new()),
            reads_only: matches!(built_in.does, Does::Read(_)),
            action: Box::new(built_in),
        }
    }
}

impl Action for BuiltIn {
    fn label(&self, arguments: &Value) -> Text {
        (self.label)(arguments)
    }

    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        match self.does {
            Does::Read(read) => Step::run(None, read(arguments, scope)).ready(),
            Does::Change(change) => change(arguments, scope),
        }
    }
}

/// A schema in which a property is text unless it says otherwise, and text is its description.
pub fn schema(properties: Value, required: &[&str]) -> Value {
    let full = |(name, property): (&String, &Value)| match property {
        Value::String(about) if about.is_empty() => (name.clone(), json!({"type": "string"})),
        Value::String(about) => (name.clone(), json!({"type": "string", "description": about})),
        other => (name.clone(), other.clone()),
    };
    let properties: Map<String, Value> = properties.as_object().into_iter().flatten().map(full).collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

/// Also refuses an argument that the model made up. That is for tools which compute or change
/// something, where ignoring it would give another result than was meant.
pub fn strict_schema(properties: Value, required: &[&str]) -> Value {
    let mut schema = schema(properties, required);
    schema["additionalProperties"] = false.into();
    schema
}

/// A text argument, or nothing when it was left out.
pub fn argument<'a>(arguments: &'a Value, name: &str) -> &'a str {
    arguments[name].as_str().unwrap_or_default()
}

/// An argument as text, unless it was left out or left blank.
pub fn given(arguments: &Value, name: &str) -> Option<String> {
    Some(deskhand_documents::query::shown(&arguments[name]).trim().to_owned()).filter(|text| !text.is_empty())
}

/// An argument that maps names to values.
pub fn pairs(arguments: &Value, name: &str) -> Vec<(String, String)> {
    let fields = arguments[name].as_object().into_iter().flatten();
    fields.map(|(name, value)| (name.clone(), deskhand_documents::query::shown(value))).collect()
}

/// The file that a call names, for its label.
pub fn path(arguments: &Value) -> String {
    super::excerpt(argument(arguments, "path"))
}
