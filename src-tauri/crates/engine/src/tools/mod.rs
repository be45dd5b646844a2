//! Tools. Built-in, script and MCP tools are one kind of thing, so that validation, approval, time
//! limits and tracing are written once, in [`Runner`].

mod approvals;
mod built_in;
mod calculator;
mod clock;
mod files;
mod runner;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use approvals::Approvals;
pub use built_in::built_in;
use deskhand_protocol::{Fault, Provider, Source, Text};
pub use files::Workspace;
use futures_util::future::BoxFuture;
use jsonschema::Validator;
pub use runner::Runner;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;

use crate::model::ToolSpec;
use crate::process::Tail;
use crate::{Config, Result};

pub struct Tool {
    pub name: String,
    pub title: Text,
    pub description: String,
    pub input: Schema,
    pub provider: Provider,
    pub time_limit: Option<Duration>,
    /// Calls in one lane act on the same data. They run in order, unless all of them only read.
    pub lane: Option<String>,
    pub reads_only: bool,
    pub action: Box<dyn Action>,
}

pub trait Action: Send + Sync {
    /// What the call does, in plain words. The arguments may be invalid.
    fn label(&self, arguments: &Value) -> Text;

    /// What to ask the user first, if anything.
    fn question(&self, arguments: &Value, scope: &Scope) -> Result<Option<Text>>;

    /// Changes when the tool does, which ends its standing approvals.
    fn fingerprint(&self) -> String {
        String::new()
    }

    /// Dropping the future stops the tool.
    fn run(&self, arguments: Value, scope: Scope) -> BoxFuture<'_, Result<Output>>;
}

/// What a call may use.
#[derive(Clone)]
pub struct Scope {
    pub config: Arc<Config>,
    pub workspace: PathBuf,
    /// How many tokens of result the model can be given.
    pub room: usize,
    pub approved: bool,
    /// For what the tool's process prints beside its result.
    pub log: Tail,
    /// Cancelled when nobody waits for the result any more. Work on a thread must check it.
    pub abandoned: CancellationToken,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub summary: Option<Text>,
    pub sources: Vec<Source>,
    pub notices: Vec<Fault>,
}

pub struct Schema {
    pub json: Value,
    /// The cause, when the schema is not valid.
    pub validator: std::result::Result<Validator, String>,
}

impl Schema {
    pub fn new(json: Value) -> Self {
        Self { validator: jsonschema::validator_for(&json).map_err(|error| error.to_string()), json }
    }

    /// Gives the value to use, or names each field that does not fit. Models and scripts write null
    /// for a field that they mean to leave out, so that counts as left out.
    pub fn check(&self, given: &Value) -> std::result::Result<Value, String> {
        let mut value = given.clone();
        let Some(mismatch) = self.mismatch(given) else { return Ok(value) };
        value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
        if self.mismatch(&value).is_none() { Ok(value) } else { Err(mismatch) }
    }

    /// An invalid schema leaves the checking to the tool.
    fn mismatch(&self, value: &Value) -> Option<String> {
        if !value.is_object() {
            return Some("This must be one JSON object.".into());
        }
        let errors = self.validator.as_ref().ok()?.iter_errors(value).take(5).map(|error| {
            let field = error.instance_path().to_string();
            format!("{}: {}", field.trim_start_matches('/'), error.masked())
                .trim_start_matches(": ")
                .to_owned()
        });
        Some(errors.collect::<Vec<_>>().join("; ")).filter(|errors| !errors.is_empty())
    }
}

/// The tools as they were when a turn began.
pub struct Toolbox {
    pub tools: Vec<Arc<Tool>>,
    pub disabled: BTreeSet<String>,
}

impl Toolbox {
    /// An MCP tool also answers to its name without the server's, unless that fits several.
    pub fn find(&self, name: &str) -> Option<&Arc<Tool>> {
        self.tools.iter().find(|tool| tool.name == name).or_else(|| {
            let mut fitting = self
                .tools
                .iter()
                .filter(|tool| tool.name.split_once("__").is_some_and(|(_, own)| own == name));
            fitting.next().filter(|_| fitting.next().is_none())
        })
    }

    /// What the model is offered.
    pub fn specs(&self) -> Vec<ToolSpec> {
        let enabled = self.tools.iter().filter(|tool| !self.disabled.contains(&tool.name));
        enabled.map(|tool| ToolSpec::new(&tool.name, &tool.description, &tool.input.json)).collect()
    }
}

pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let whole = parts.into_iter().fold(Sha256::new(), |whole, part| whole.chain_update(Sha256::digest(part)));
    hex::encode(whole.finalize())
}

/// The start of a text, on one line, for a label.
pub fn excerpt(text: &str) -> String {
    let mut characters =
        text.trim().chars().map(|character| if character.is_control() { ' ' } else { character });
    let start: String = characters.by_ref().take(80).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
