//! Tools. Built-in, script and MCP tools are one kind of thing, so that validation, approval, time
//! limits and tracing are written once, in [`Runner`].

mod approvals;
pub mod built_in;
mod calculator;
mod clock;
mod command;
mod fallback;
mod files;
mod remember;
mod replay;
mod runner;
mod schema;
mod scope;
mod search;
mod tables;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use approvals::Approvals;
pub use built_in::built_in;
pub use command::NAME as COMMAND_TOOL;
use deskhand_protocol::{Fault, Provider, QueryResult, Question, Saved, Source, Text};
pub use fallback::Fallback;
pub use files::save::{file_stem, free_path, new_file, undo};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
pub use replay::Recording;
pub use runner::{Finished, Runner};
pub use schema::Schema;
pub use scope::{Answer, Scope};
use serde_json::Value;
use sha2::{Digest, Sha256};
pub use tables::again;

use crate::model::ToolSpec;
use crate::{Result, workers};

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

impl Tool {
    pub fn spec(&self) -> ToolSpec {
        ToolSpec::new(&self.name, &self.description, &self.input.json)
    }

    /// Running it by mistake costs only time.
    pub fn is_harmless(&self) -> bool {
        self.reads_only && self.provider == Provider::BuiltIn
    }
}

pub trait Action: Send + Sync {
    /// What the call does, in plain words. The arguments may be invalid.
    fn label(&self, arguments: &Value) -> Text;

    /// Changes when the tool does, which ends its standing approvals.
    fn fingerprint(&self) -> String {
        String::new()
    }

    /// What to try, in order, when it has run and failed.
    fn fallbacks(&self) -> &[Fallback] {
        &[]
    }

    /// Works out what the call would do, and changes nothing yet.
    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>>;
}

pub struct Step<'a> {
    /// What to ask the user first, if anything.
    question: Option<Question>,
    work: Work<'a>,
}

enum Work<'a> {
    /// Dropping the future stops the tool.
    Run(BoxFuture<'a, Result<Output>>),
    Save(files::save::Save),
}

impl<'a> Step<'a> {
    pub fn run(question: Option<Question>, work: BoxFuture<'a, Result<Output>>) -> Self {
        Self { question, work: Work::Run(work) }
    }

    pub fn ready(self) -> BoxFuture<'a, Result<Self>> {
        std::future::ready(Ok(self)).boxed()
    }
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub summary: Option<Text>,
    pub sources: Vec<Source>,
    pub notices: Vec<Fault>,
    pub query: Option<QueryResult>,
    pub saved: Option<Saved>,
    /// The result as the tool structured it, where `text` is something else.
    pub data: Option<Value>,
    /// Each as a `data:` address.
    pub pictures: Vec<String>,
    pub fallback: Option<Fault>,
}

impl Output {
    pub fn new(text: impl Into<String>, summary: Text) -> Self {
        Self { text: text.into(), summary: Some(summary), ..Self::default() }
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

    /// Those of the names that no tool in use answers to.
    pub fn lacking<'a>(&self, names: &'a [String]) -> Vec<&'a str> {
        let is_there = |name: &str| self.find(name).is_some_and(|tool| !self.disabled.contains(&tool.name));
        names.iter().map(String::as_str).filter(|name| !is_there(name)).collect()
    }

    /// What the model is always offered.
    pub fn specs(&self) -> Vec<ToolSpec> {
        let is_usual = |tool: &&Arc<Tool>| {
            tool.provider != Provider::BuiltIn
                || (tool.name != tables::compare::NAME && !workers::is_one(&tool.name))
        };
        self.enabled().filter(is_usual).map(|tool| tool.spec()).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.enabled().map(|tool| &*tool.name).collect()
    }

    pub fn enabled(&self) -> impl Iterator<Item = &Arc<Tool>> {
        self.tools.iter().filter(|tool| !self.disabled.contains(&tool.name))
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
