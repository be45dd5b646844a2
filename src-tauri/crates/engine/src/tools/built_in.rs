//! The tools that need nothing installed.
//!
//! Their descriptions and schemas are read by the model in every chat, at about 20 ms a token on a
//! CPU, so each word has to earn its place.

use std::sync::{Arc, LazyLock};

use deskhand_protocol::{Provider, Text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{Action, Output, Schema, Scope, Tool, calculator, clock, files};
use crate::{Result, disk};

pub fn built_in() -> &'static [Arc<Tool>] {
    static ALL: LazyLock<[Arc<Tool>; 6]> = LazyLock::new(|| {
        [
            calculator::tool(),
            clock::tool(),
            files::list::tool(),
            files::search::tool(),
            files::read::tool(),
            files::write::tool(),
        ]
        .map(|built_in| Arc::new(built_in.into()))
    });
    &*ALL
}

pub struct BuiltIn {
    pub name: &'static str,
    pub title: Text,
    pub description: &'static str,
    pub schema: Value,
    pub label: fn(&Value) -> Text,
    /// Set for a tool that changes data. It says whether this call needs approval.
    pub guard: Option<Guard>,
    pub run: fn(&Value, &Scope) -> Result<Output>,
}

type Guard = fn(&Value, &Scope) -> Result<Option<Text>>;

impl From<BuiltIn> for Tool {
    fn from(built_in: BuiltIn) -> Self {
        let mut schema = built_in.schema.clone();
        // An argument that the model made up would otherwise be ignored, and the result misread.
        schema["additionalProperties"] = false.into();
        Self {
            name: built_in.name.into(),
            title: built_in.title.clone(),
            description: built_in.description.into(),
            input: Schema::new(schema),
            provider: Provider::BuiltIn,
            time_limit: None,
            lane: Some(String::new()),
            reads_only: built_in.guard.is_none(),
            action: Box::new(built_in),
        }
    }
}

impl Action for BuiltIn {
    fn label(&self, arguments: &Value) -> Text {
        (self.label)(arguments)
    }

    fn question(&self, arguments: &Value, scope: &Scope) -> Result<Option<Text>> {
        self.guard.map_or(Ok(None), |guard| guard(arguments, scope))
    }

    fn run(&self, arguments: Value, scope: Scope) -> BoxFuture<'_, Result<Output>> {
        let run = self.run;
        disk::blocking(move || run(&arguments, &scope)).boxed()
    }
}

/// A text argument, or nothing when it was left out.
pub fn argument<'a>(arguments: &'a Value, name: &str) -> &'a str {
    arguments[name].as_str().unwrap_or_default()
}
