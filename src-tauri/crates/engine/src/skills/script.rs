//! Script skills: a Python function or any other program, run in a child process.
//!
//! Arguments travel as JSON on standard input, and never through a shell.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use deskhand_protocol::{Fault, Provider, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{manifest, python};
use crate::process::{self, Tail};
use crate::tools::{Action, Output, Schema, Scope, Step, Tool, fingerprint};
use crate::{Config, Result, disk};

struct Script {
    name: String,
    manifest: PathBuf,
    command: Option<Vec<String>>,
    output: Schema,
}

pub async fn load(file: &Path, config: &Config, checker: &python::Checker) -> Result<Tool> {
    let manifest::Manifest { name, description, input, output, timeout, command } = manifest::load(file)?;
    let script = Script { name: name.clone(), manifest: file.to_owned(), command, output };
    match &script.command {
        Some(words) => drop(process::command(&words[0], &config.search_path, script.folder())?),
        None => checker.check(&file.with_extension("py"), &name, config).await?,
    }
    Ok(Tool {
        title: Text::verbatim(&name),
        provider: Provider::Skill { name: name.clone() },
        name,
        description,
        input,
        time_limit: timeout,
        lane: None,
        reads_only: false,
        action: Box::new(script),
    })
}

impl Action for Script {
    fn label(&self, _: &Value) -> Text {
        let name = &self.name;
        text!("Running the skill {name}", "运行技能 {name}")
    }

    /// Covers the manifest, the files that its command names, and the Python that it could import.
    fn fingerprint(&self) -> String {
        let named = self.command.iter().flatten().map(|word| self.folder().join(word));
        let walk =
            walkdir::WalkDir::new(self.folder()).max_depth(3).sort_by_file_name().into_iter().flatten();
        let python = walk
            .map(|entry| entry.into_path())
            .filter(|file| file.extension().is_some_and(|kind| kind == "py"));
        let files = std::iter::once(self.manifest.clone()).chain(named).chain(python);
        fingerprint(files.filter(|file| file.is_file()).map(|file| fs::read(file).unwrap_or_default()))
    }

    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let name = &self.name;
        let question = text!("Let the skill “{name}” run its script?", "允许技能“{name}”运行它的脚本吗？");
        Step::run(Some(question.into()), self.call(arguments, scope).boxed()).ready()
    }
}

impl Script {
    fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(&self.manifest)
    }

    async fn call(&self, arguments: Value, scope: &Scope) -> Result<Output> {
        let workspace = scope.core.settings.workspace();
        disk::create_folder(&workspace)?;
        let mut command = match &self.command {
            Some(words) => process::command(&words[0], &scope.core.config.search_path, self.folder())?,
            None => python::command(
                "run",
                &self.manifest.with_extension("py"),
                &self.name,
                &scope.core.config,
                &workspace,
            )?,
        };
        command.args(self.command.iter().flatten().skip(1)).env("DESKHAND_WORKSPACE", &workspace);
        let result = exchange(command, &arguments, &scope.log).await?;

        match &result["error"] {
            Value::Null | Value::Bool(false) => {}
            Value::String(cause) if cause.is_empty() => {}
            Value::String(cause) => return Err(Fault::tool_failed().because(cause)),
            _ => return Err(Fault::tool_failed().because(&result)),
        }
        match self.output.check(&result) {
            Ok(_) => Ok(Output { text: result.to_string(), ..Output::default() }),
            Err(cause) => {
                Err(Fault::tool_failed().because(format!("Its result does not fit output_schema. {cause}")))
            }
        }
    }
}

/// Gives a program one JSON value and takes one back. What it prints before that goes to `log`.
pub async fn exchange(command: Command, input: &Value, log: &Tail) -> Result<Value> {
    let (output, status) = process::run(command, format!("{input}\n"), log).await?;
    let last_line = output.trim_end().rfind('\n').map_or(0, |end| end + 1);
    let result = [0, last_line]
        .into_iter()
        .find_map(|start| Some((start, serde_json::from_str(&output[start..]).ok()?)));
    let succeeded = status.is_some_and(|status| status.success());
    let printed = result.as_ref().filter(|_| succeeded).map_or(output.len(), |(start, _)| *start);
    log.push(&output.as_bytes()[..printed]);
    let cause = match (result, status) {
        (Some((_, result)), _) if succeeded => return Ok(result),
        (_, Some(status)) if !succeeded => status.to_string(),
        _ => "It gave no JSON result.".into(),
    };
    Err(Fault::tool_failed().because(format!("{cause}\n{}", log.last_words(0))))
}
